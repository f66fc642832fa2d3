#include "cupti_collector/driver/modules.hpp"

#include <set>
#include <utility>

#include "core/machine_code/cubin.hpp"
#include "core/machine_code/cubin_scan.hpp"

namespace lanescope::collector {

namespace {

thread_local std::uint32_t last_module = 0;

}  // namespace

void Modules::on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  const std::scoped_lock lock(mutex_);
  switch (event) {
    case CUPTI_CBID_RESOURCE_MODULE_LOADED:
      loaded_bytes_[data.context] += module->cubinSize;
      add(*module);
      break;
    case CUPTI_CBID_RESOURCE_MODULE_PROFILED:  // comes with each measured launch
      last_module = module->moduleId;
      if (!modules_.contains(module->moduleId)) add(*module);
      if (Module& known = modules_[module->moduleId]; !known.cubin) {
        const std::string_view bytes(module->pCubin, module->cubinSize);
        known.cubin = cubin_id(bytes);
        cubins_that_ran_.push_back({*known.cubin, std::string(bytes), known.sources});
      }
      break;
    case CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
      for (const NameHash kernel : modules_[module->moduleId].kernels) ++traits_[kernel].unloads;
      if (--modules_[module->moduleId].loads <= 0) modules_.erase(module->moduleId);
      ++unloads_;
      break;
    case CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING:
      loaded_bytes_.erase(data.context);
      destroyed_contexts_.push_back(data.context);
      break;
    default:
      break;
  }
}

void Modules::add(const CUpti_ModuleResourceData& loaded) {
  const CubinScan scan = scan_cubin({loaded.pCubin, loaded.cubinSize});
  Module& module = modules_[loaded.moduleId];
  module = {.sources = writer_.copy_sources(scan.sources), .loads = module.loads + 1};
  for (const CubinScan::Kernel& kernel : scan.kernels) {
    KernelTraits& traits = traits_[module.kernels.emplace_back(std::hash<std::string_view>()(kernel.symbol))];
    traits.may_share_functions = traits.may_share_functions || scan.has_shared_functions;
    traits.waiting.add(kernel.waiting);
    for (const std::string_view child : kernel.children) traits.children.emplace(child);
  }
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
