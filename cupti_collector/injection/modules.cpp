#include "cupti_collector/injection/modules.hpp"

#include <utility>

#include "cupti_collector/cubins/cubin_scan.hpp"

namespace lanescope::collector {

void Modules::on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data) {
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  const std::scoped_lock lock(mutex_);
  switch (event) {
    case CUPTI_CBID_RESOURCE_MODULE_LOADED:
      loaded_bytes_[data.context] += module->cubinSize;
      add(*module);
      break;
    case CUPTI_CBID_RESOURCE_MODULE_PROFILED:  // comes with each measured launch
      if (Module& known = modules_[module->moduleId]; !std::exchange(known.ran, true)) {
        cubins_that_ran_.push_back({{module->pCubin, module->cubinSize}, known.sources});
      }
      break;
    case CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING:
      for (const NameHash kernel : modules_[module->moduleId].kernels) ++traits_[kernel].unloads;
      modules_.erase(module->moduleId);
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
  Module& module = modules_[loaded.moduleId] = {.sources = writer_.copy_sources(scan.sources)};
  for (const CubinScan::Kernel& kernel : scan.kernels) {
    KernelTraits& traits = traits_[module.kernels.emplace_back(std::hash<std::string_view>()(kernel.symbol))];
    traits.may_share_functions = traits.may_share_functions || scan.has_shared_functions;
    traits.polls_memory = traits.polls_memory || kernel.polls_memory;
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

std::vector<Modules::Cubin> Modules::take_cubins_that_ran() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(cubins_that_ran_, {});
}

std::vector<CUcontext> Modules::take_destroyed_contexts() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(destroyed_contexts_, {});
}

}  // namespace lanescope::collector
