#include "cupti_collector/driver/cuda_copies.hpp"

#include <format>

#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

// Those that a program can set.
constexpr std::array launch_attributes{CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                       CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                       CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                       CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                       CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                       CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
                                       CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE};

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  api.cuFuncGetAttribute(&value, attribute, function);
  return value;
}

void require(CUresult result, const char* action) {
  if (result != CUDA_SUCCESS)
    throw Refusal(std::format("the driver could not {} (error {})", action, static_cast<int>(result)));
}

std::optional<std::uint64_t> address_in(CUmodule module, const std::string& symbol) {
  CUdeviceptr address = 0;
  return api.cuModuleGetGlobal(&address, nullptr, module, symbol.c_str()) == CUDA_SUCCESS ? std::optional(address)
                                                                                          : std::nullopt;
}

KernelCopy copy_of(Modules::Image& image, const LoadedKernel& kernel, CUmodule module) {
  try {
    return copy_kernel(image.cubin(), kernel.symbol,
                       [&](const std::string& symbol) { return address_in(module, symbol); });
  } catch (const Refusal&) {
    throw;
  } catch (const std::exception&) {
    throw Refusal("its cubin is laid out in a way that is not known");
  }
}

}  // namespace

LoadedCopy CudaCopies::load(LoadedKernel& kernel, const Idle& /*idle*/) {
  const RelaxedCaptureMode relaxed;
  CUmodule original = nullptr;
  require(api.cuFuncGetModule(&original, static_cast<CUfunction>(kernel.function)), "find its module");
  const std::shared_ptr<Modules::Image> image = modules_.image_of(original, kernel.symbol);
  if (image == nullptr) throw Refusal("its cubin could not be told from others");
  LoadedCopy loaded{copy_of(*image, kernel, original)};

  const Modules::OwnLoad own;
  CUmodule module = nullptr;
  require(api.cuModuleLoadData(&module, std::exchange(loaded.copy.cubin, {}).data()), "load its copy");
  try {
    CUfunction function = nullptr;
    require(api.cuModuleGetFunction(&function, module, kernel.symbol.c_str()), "find its copy");
    require(api.cuFuncLoad(function), "load its copy");
    loaded.function = function;
    if (loaded.copy.constants) kernel.copy.constants = share_constants(*loaded.copy.constants, original, module);
  } catch (const Refusal&) {
    api.cuModuleUnload(module);
    throw;
  }
  kernel.cubin = modules_.note_run(*image);
  kernel.copy.cubin = Modules::OwnLoad::cubin();
  kernel.copy.origins = std::make_shared<std::vector<Origin>>(std::move(loaded.copy.origins));
  return loaded;
}

void CudaCopies::unload(const LoadedCopy& copy, const Idle& /*idle*/) {
  const MadeCurrent current(context_);
  const RelaxedCaptureMode relaxed;
  CUmodule module = nullptr;
  if (api.cuFuncGetModule(&module, static_cast<CUfunction>(copy.function)) == CUDA_SUCCESS) api.cuModuleUnload(module);
}

void CudaCopies::fit(const LoadedCopy& copy, const Launch& launch) {
  auto* original = static_cast<CUfunction>(launch.kernel->function);
  auto* function = static_cast<CUfunction>(copy.function);
  if (std::cmp_greater(volume(launch.block), attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)))
    throw Refusal(std::format("a block of {} threads has no room for more registers", volume(launch.block)));
  for (const CUfunction_attribute attribute : launch_attributes) {
    const int value = attribute_of(original, attribute);
    if (value != attribute_of(function, attribute))
      require(api.cuFuncSetAttribute(function, attribute, value), "give its attributes to its copy");
  }
  if (launch.is_cooperative || copy.copy.may_poll) require_same_residency(original, function, launch);
}

// Blocks that wait for each other count on running at the same time.
void CudaCopies::require_same_residency(CUfunction original, CUfunction copy, const Launch& launch) const {
  const auto holds_grid = [&](CUfunction function) {
    int blocks = 0;
    api.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, static_cast<int>(volume(launch.block)),
                                                    launch.dynamic_shared_bytes);
    return std::cmp_less_equal(volume(launch.grid), blocks * device_.limits.at("multiprocessors"));
  };
  if (holds_grid(original) && !holds_grid(copy))
    throw Refusal("its blocks may wait for each other, and with more registers they would not all fit on the GPU");
}

Transfer CudaCopies::share_constants(const KernelCopy::Constants& constants, CUmodule original, CUmodule copy) {
  const auto& [symbol, bytes] = constants;
  const Transfer transfer{address_in(copy, symbol).value_or(0), address_in(original, symbol).value_or(0), bytes};
  require(api.cuMemcpyDtoDAsync(transfer.to, transfer.from, bytes, stream_), "copy its constants");
  require(api.cuStreamSynchronize(stream_), "copy its constants");
  return transfer;
}

std::vector<KernelPointer> CudaCopies::loaded_kernels() {
  constexpr std::size_t max_kernels = 64;  // with eager loading, it would be all of a framework's
  std::vector<KernelPointer> loaded;
  for (CUmodule module : modules_.latest_handles(context_)) {
    unsigned count = 0;
    api.cuModuleGetFunctionCount(&count, module);
    std::vector<CUfunction> functions(count);
    if (count == 0 || api.cuModuleEnumerateFunctions(functions.data(), count, module) != CUDA_SUCCESS) continue;
    for (CUfunction function : functions) {
      CUfunctionLoadingState state = CU_FUNCTION_LOADING_STATE_UNLOADED;
      api.cuFuncIsLoaded(&state, function);
      if (state != CU_FUNCTION_LOADING_STATE_LOADED) continue;
      if (KernelPointer kernel = kernels_.find(function); kernel && !kernel->launched)
        loaded.push_back(std::move(kernel));
      if (loaded.size() == max_kernels) return loaded;
    }
  }
  return loaded;
}

std::optional<std::uint64_t> CudaCopies::allocate(std::size_t bytes) {
  const RelaxedCaptureMode relaxed;
  CUdeviceptr address = 0;
  if (stream_ == nullptr && api.cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS) return std::nullopt;
  if (api.cuMemAlloc(&address, bytes) != CUDA_SUCCESS || !clear(address, bytes)) return std::nullopt;
  return address;
}

bool CudaCopies::read(std::uint64_t address, std::span<std::byte> into) {
  const MadeCurrent current(context_);
  const RelaxedCaptureMode relaxed;
  return into.empty() || (api.cuMemcpyDtoHAsync(into.data(), address, into.size(), stream_) == CUDA_SUCCESS &&
                          api.cuStreamSynchronize(stream_) == CUDA_SUCCESS);
}

bool CudaCopies::clear(std::uint64_t address, std::size_t bytes) {
  const MadeCurrent current(context_);
  const RelaxedCaptureMode relaxed;
  return api.cuMemsetD8Async(address, 0, bytes, stream_) == CUDA_SUCCESS &&
         api.cuStreamSynchronize(stream_) == CUDA_SUCCESS;
}

}  // namespace lanescope::collector
