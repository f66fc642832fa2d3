#include "cupti_collector/driver/modules.hpp"

#include <ranges>
#include <set>
#include <utility>

#include "core/machine_code/cubin.hpp"
#include "core/machine_code/cubin_scan.hpp"

namespace lanescope::collector {

namespace {

constexpr std::size_t max_image_bytes = std::size_t{1} << 30;

thread_local std::uint32_t last_module = 0;
thread_local bool is_loading_own = false;
thread_local CubinId own_cubin = 0;
// In the current driver call.
thread_local int modules_loaded = 0;
thread_local std::uint32_t last_loaded = 0;

}  // namespace

void Modules::on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  const std::scoped_lock lock(mutex_);
  switch (event) {
    case CUPTI_CBID_RESOURCE_MODULE_LOADED:
      loaded_bytes_[data.context] += module->cubinSize;
      ++modules_loaded;
      last_loaded = module->moduleId;
      add(*module);
      break;
    case CUPTI_CBID_RESOURCE_MODULE_PROFILED:  // comes with each measured launch
      last_module = module->moduleId;
      if (!modules_.contains(module->moduleId)) add(*module);
      if (Module& known = modules_[module->moduleId]; !known.is_own)
        note_run(known, {module->pCubin, module->cubinSize});
      break;
    case CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
      remove(module->moduleId);
      break;
    case CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING:
      loaded_bytes_.erase(data.context);
      std::erase_if(handles_, [&](const Handle& each) { return each.context == data.context; });
      destroyed_contexts_.push_back(data.context);
      break;
    default:
      break;
  }
}

void Modules::add(const CUpti_ModuleResourceData& loaded) {
  const std::string_view bytes(loaded.pCubin, loaded.cubinSize);
  const CubinScan scan = is_loading_own ? CubinScan() : scan_cubin(bytes);
  if (is_loading_own) own_cubin = cubin_id(bytes);
  Module& module = modules_[loaded.moduleId];
  module = {.sources = writer_.copy_sources(scan.sources),
            .loads = module.loads + 1,
            .image = module.image,
            .is_own = is_loading_own};
  if (keeps_images_ && !module.image && !scan.kernels.empty() && image_bytes_ + bytes.size() <= max_image_bytes) {
    module.image = std::make_shared<Image>(bytes, loaded.moduleId);
    image_bytes_ += bytes.size();
  }
  for (const CubinScan::Kernel& kernel : scan.kernels) {
    KernelTraits& traits = traits_[module.kernels.emplace_back(std::hash<std::string_view>()(kernel.symbol))];
    traits.may_share_functions = traits.may_share_functions || scan.has_shared_functions;
    traits.is_fragile = traits.is_fragile || kernel.is_fragile;
    traits.reads_constants = traits.reads_constants || kernel.reads_constants;
    traits.waiting.add(kernel.waiting);
    for (const std::string_view child : kernel.children) traits.children.emplace(child);
  }
}

void Modules::remove(std::uint32_t id) {
  Module& module = modules_[id];
  for (const NameHash kernel : module.kernels) ++traits_[kernel].unloads;
  ++unloads_;
  // One whose module is not known may be this one.
  if (!module.is_own) std::erase_if(handles_, [&](const Handle& each) { return each.module.value_or(id) == id; });
  if (--module.loads > 0) return;
  if (module.image) image_bytes_ -= module.image->bytes_.size();
  modules_.erase(id);
}

CubinId Modules::note_run(Module& module, std::string_view bytes) {
  if (!module.cubin) {
    module.cubin = cubin_id(bytes);
    cubins_that_ran_.push_back({*module.cubin, std::string(bytes), module.sources});
  }
  return *module.cubin;
}

CubinId Modules::note_run(const Image& image) {
  const std::scoped_lock lock(mutex_);
  return note_run(modules_[image.module_], image.bytes_);
}

Modules::OwnLoad::OwnLoad() { is_loading_own = true; }
Modules::OwnLoad::~OwnLoad() { is_loading_own = false; }
CubinId Modules::OwnLoad::cubin() { return own_cubin; }

void Modules::before_load() { modules_loaded = 0; }

void Modules::after_load(CUcontext context, CUmodule handle) {
  const std::scoped_lock lock(mutex_);
  if (!keeps_images_ || handle == nullptr || std::ranges::contains(handles_, handle, &Handle::handle)) return;
  handles_.push_back({context, handle, modules_loaded == 1 ? std::optional(last_loaded) : std::nullopt});
}

void Modules::after_load(CUcontext context, CUfunction function) {
  if (CUmodule module = nullptr; keeps_images_ && api.cuFuncGetModule(&module, function) == CUDA_SUCCESS)
    after_load(context, module);
}

std::shared_ptr<Modules::Image> Modules::image_of(CUmodule handle, std::string_view symbol) const {
  const std::scoped_lock lock(mutex_);
  const NameHash name = std::hash<std::string_view>()(symbol);
  const auto known = std::ranges::find(handles_, handle, &Handle::handle);
  const Module* only = nullptr;
  for (const auto& [id, module] : modules_) {
    if ((known != handles_.end() && known->module.value_or(id) != id) || !std::ranges::contains(module.kernels, name))
      continue;
    if (!module.image || (only != nullptr && only->image->bytes_ != module.image->bytes_)) return nullptr;
    only = &module;
  }
  return only == nullptr ? nullptr : only->image;
}

std::vector<CUmodule> Modules::latest_handles(CUcontext context) const {
  constexpr std::size_t max_handles = 16;
  const std::scoped_lock lock(mutex_);
  std::vector<CUmodule> latest;
  for (const Handle& each : handles_ | std::views::reverse) {
    if (each.context == context && latest.size() < max_handles) latest.push_back(each.handle);
  }
  return latest;
}

std::size_t Modules::bytes_ever_loaded(CUcontext context) const {
  const std::scoped_lock lock(mutex_);
  const auto found = loaded_bytes_.find(context);
  return found == loaded_bytes_.end() ? 0 : found->second;
}

Modules::KernelTraits Modules::traits_of(std::string_view symbol) const {
  const std::scoped_lock lock(mutex_);
  const auto found = traits_.find(std::hash<std::string_view>()(symbol));
  return found == traits_.end() ? KernelTraits() : found->second;
}

std::uint32_t Modules::last_module_launched() { return last_module; }

std::optional<CubinId> Modules::cubin_of(std::string_view symbol, std::optional<std::uint32_t> module_id) const {
  const std::scoped_lock lock(mutex_);
  const NameHash name = std::hash<std::string_view>()(symbol);
  if (const auto last = module_id ? modules_.find(*module_id) : modules_.end(); last != modules_.end()) {
    if (std::ranges::contains(last->second.kernels, name)) return last->second.cubin;
  }
  std::set<CubinId> candidates;
  for (const auto& [id, module] : modules_) {
    if (module.cubin && std::ranges::contains(module.kernels, name)) candidates.insert(*module.cubin);
  }
  return candidates.size() == 1 ? std::optional(*candidates.begin()) : std::nullopt;
}

std::vector<Modules::Cubin> Modules::take_cubins_that_ran() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(cubins_that_ran_, {});
}

std::vector<CUcontext> Modules::take_destroyed_contexts() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(destroyed_contexts_, {});
}

}  // namespace lanescope::collector
