// A stand-in for libcuda.so.1, with just what `lanescope` itself asks of the driver. It runs no kernels.
// NOLINTBEGIN(readability-identifier-naming)
#include <cstdio>
#include <cstdlib>

#pragma GCC visibility push(default)
extern "C" {

int cuDriverGetVersion(int* version) {
  *version = std::getenv("FAKE_DRIVER_IS_OLD") != nullptr ? 11080 : 13000;
  return 0;
}

int cuInit(unsigned /*flags*/) { return std::getenv("FAKE_DRIVER_HAS_NO_GPU") != nullptr ? 100 : 0; }

int cuDeviceGetName(char* name, int size, int device) {
  std::snprintf(name, size, "Fake GPU");
  return device == 0 ? 0 : 101;
}

int cuDeviceComputeCapability(int* major, int* minor, int device) {
  *major = std::getenv("FAKE_GPU_IS_OLD") != nullptr ? 6 : std::getenv("FAKE_GPU_IS_NEW") != nullptr ? 12 : 9;
  *minor = 0;
  return device == 0 ? 0 : 101;
}

int cuDevicePrimaryCtxRetain() { return 0; }
int cuCtxSetCurrent() { return 0; }
int cuModuleLoadData() { return 0; }
int cuModuleGetFunction() { return 0; }
int cuModuleGetGlobal_v2() { return 0; }
int cuMemcpyHtoD_v2() { return 0; }
int cuMemcpyDtoH_v2() { return 0; }
int cuCtxSynchronize() { return 0; }

// The command stands in for the collector.
int cuLaunchKernel() { return std::system(std::getenv("FAKE_LAUNCH")); }  // NOLINT(bugprone-command-processor)

int cuGetErrorString(int /*error*/, const char** text) {
  *text = "no CUDA-capable device is detected";
  return 0;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
