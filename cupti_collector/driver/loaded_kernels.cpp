#include "cupti_collector/driver/loaded_kernels.hpp"

#include <utility>

#include "cupti_collector/driver/device.hpp"

namespace lanescope::collector {

namespace {

CUfunction loaded_function(CUfunction handle) {
  CUfunction function = handle;
  CUfunctionLoadingState state{};
  if (api.cuFuncIsLoaded(&state, handle) != CUDA_SUCCESS &&
      api.cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(handle)) != CUDA_SUCCESS) {
    return nullptr;
  }
  api.cuFuncLoad(function);
  return function;
}

}  // namespace

KernelPointer LoadedKernels::find(CUfunction handle) {
  if (KernelPointer kernel = find_known(handle)) return kernel;

  // Loading waits for running kernels, just as it would inside the launch, and these may need other threads to go on.
  // So no lock is held meanwhile.
  code_changes_.begin();
  Modules::before_load();
  CUfunction function = loaded_function(handle);
  if (function != nullptr) modules_.after_load(context_, function);
  code_changes_.end();
  const char* symbol = nullptr;
  if (function == nullptr || api.cuFuncGetName(&symbol, function) != CUDA_SUCCESS) return nullptr;

  const std::scoped_lock lock(mutex_);
  Known& known = known_[function];
  if (known.kernel == nullptr) known = describe(function, symbol);
  return (known_[handle] = known).kernel;
}

KernelPointer LoadedKernels::find_known(CUfunction handle) {
  const std::scoped_lock lock(mutex_);
  // The driver may give the handles of unloaded kernels to others.
  if (const std::uint64_t unloads = modules_.unloads(); std::exchange(unloads_seen_, unloads) != unloads) {
    std::erase_if(known_, [&](const auto& entry) {
      return modules_.traits_of(entry.second.kernel->symbol).unloads != entry.second.unloads;
    });
  }
  const auto known = known_.find(handle);
  return known == known_.end() ? nullptr : known->second.kernel;
}

LoadedKernels::Known LoadedKernels::describe(CUfunction function, const char* symbol) const {
  const Modules::KernelTraits traits = modules_.traits_of(symbol);
  CUmodule module = nullptr;
  if (traits.may_share_functions) api.cuFuncGetModule(&module, function);
  const auto kernel = std::make_shared<LoadedKernel>(device_, symbol, resources_of(function), module, traits.waiting,
                                                     chooser_.chooses(symbol), traits.children.contains(symbol));
  kernel->function = function;
  kernel->is_fragile = traits.is_fragile;
  kernel->reads_constants = traits.reads_constants;
  kernel->parameter_sizes = parameter_sizes_of(function);
  for (const std::string& name : traits.children) {
    CUfunction child = nullptr;
    if (name == symbol || api.cuModuleGetFunction(&child, module, name.c_str()) != CUDA_SUCCESS) continue;
    kernel->children.push_back(
        {.device = device_, .symbol = name, .resources = resources_of(child), .chosen = chooser_.chooses(name)});
    kernel->waiting.add(modules_.traits_of(name).waiting);
  }
  return {kernel, traits.unloads};
}

}  // namespace lanescope::collector
