// A stand-in for libcuda.so.1, with just what `lanescope` itself asks of the driver. It runs no kernels.
// NOLINTBEGIN(readability-identifier-naming)
#include <cstdio>
#include <cstdlib>

extern "C" {

int cuDriverGetVersion(int* version) {
  *version = std::getenv("FAKE_DRIVER_IS_OLD") != nullptr ? 11080 : 13000;
  return 0;
}

int cuInit(unsigned /*flags*/) { return std::getenv("FAKE_DRIVER_HAS_NO_GPU") != nullptr ? 100 : 0; }

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "Fake GPU");
  return 0;
}

int cuGetErrorString(int /*error*/, const char** text) {
  *text = "no CUDA-capable device is detected";
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
