#include "core/record/driver.hpp"

#include <dlfcn.h>

#include <array>
#include <format>
#include <vector>

#include "core/record/trial_kernel.hpp"
#include "core/spool/selection.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr int oldest_compute_major = 7;

template <typename... Arguments>
int call_driver(const char* function, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void* address = driver == nullptr ? nullptr : dlsym(driver, function);
  if (address == nullptr) {
    throw Error(
        "This machine has no NVIDIA driver (libcuda.so.1 was not found). Install it, or record on a machine with an "
        "NVIDIA GPU and open the profile here.");
  }
  return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
}

template <typename... Arguments>
void require_of_driver(const char* failure, const char* function, Arguments... arguments) {
  const int result = call_driver(function, arguments...);
  if (result == 0) return;
  const char* cause = nullptr;
  call_driver("cuGetErrorString", result, &cause);
  throw Error("{} ({}). Check nvidia-smi and CUDA_VISIBLE_DEVICES.", failure,
              cause == nullptr ? "unknown error" : cause);
}

}  // namespace

int driver_version() {
  int version = 0;
  call_driver("cuDriverGetVersion", &version);
  if (version < oldest_cuda) {
    throw Error("The NVIDIA driver supports only CUDA {}.{}. Update it to one for CUDA 12.4 or later.", version / 1000,
                version % 1000 / 10);
  }
  return version;
}

std::string describe_gpus() {
  require_of_driver("The NVIDIA driver finds no GPU", "cuInit", 0U);
  std::vector<std::string> gpus;
  bool supported = false;
  std::array<char, 256> name{};
  for (int gpu = 0; call_driver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), gpu) == 0; ++gpu) {
    int major = 0;
    int minor = 0;
    call_driver("cuDeviceComputeCapability", &major, &minor, gpu);
    gpus.push_back(std::format("{} (sm_{}{})", name.data(), major, minor));
    supported = supported || major >= oldest_compute_major;
  }
  if (supported) return join(gpus, ", ");
  throw Error("{} has no SASS metrics. Record on a GPU of compute capability 7.0 or later.", join(gpus, ", "));
}

std::vector<std::string> kinds_of_gpus() {
  describe_gpus();
  std::vector<std::string> kinds;
  for (int major = 0, minor = 0;
       call_driver("cuDeviceComputeCapability", &major, &minor, static_cast<int>(kinds.size())) == 0;)
    kinds.push_back(spool::kind_of_gpu(major, minor));
  return kinds;
}

std::uint32_t run_trial_kernel(int gpu) {
  const auto call = [](const char* function, auto... arguments) {
    require_of_driver("A trial kernel did not run", function, arguments...);
  };
  void* context = nullptr;
  void* module = nullptr;
  void* kernel = nullptr;
  call("cuInit", 0U);
  call("cuDevicePrimaryCtxRetain", &context, gpu);
  call("cuCtxSetCurrent", context);
  call("cuModuleLoadData", &module, trial_kernel::ptx);
  call("cuModuleGetFunction", &kernel, module, "trial");
  const auto address_of = [&](const char* variable) {
    std::uint64_t address = 0;
    call("cuModuleGetGlobal_v2", &address, nullptr, module, variable);
    return address;
  };

  std::uint32_t number = 12345;
  void* argument = &number;
  call("cuMemcpyHtoD_v2", address_of("factor"), &number, sizeof number);
  call("cuLaunchKernel", kernel, trial_kernel::blocks, 1U, 1U, trial_kernel::threads, 1U, 1U, 0U, nullptr, &argument,
       nullptr);
  call("cuCtxSynchronize");
  call("cuMemcpyDtoH_v2", &number, address_of("total"), sizeof number);
  return number;
}

}  // namespace lanescope
