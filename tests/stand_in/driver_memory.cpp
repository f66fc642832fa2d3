// The driver calls for the memory that the collector's copies count in. It is the host's.
#include <cstring>

#include "tests/stand_in/machine.hpp"

using namespace stand_in;

namespace {

void* pointer_to(CUdeviceptr address) { return std::bit_cast<void*>(address); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  current->memory.reset(std::calloc(bytes, 1));
  return *address = std::bit_cast<CUdeviceptr>(current->memory.get()), CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, std::size_t bytes, CUstream /*stream*/) {
  constexpr std::size_t all_of_it = 64 << 20;  // which is zero already, and slow to touch under a sanitizer
  const std::scoped_lock lock(mutex);
  require(current->busy_until <= std::chrono::steady_clock::now(), "counters were cleared while a kernel ran");
  if (bytes < all_of_it) std::memset(pointer_to(address), value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream /*stream*/) {
  const std::scoped_lock lock(mutex);
  require(current->busy_until <= std::chrono::steady_clock::now(), "counters were read while a kernel ran");
  std::memcpy(to, pointer_to(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr /*to*/, CUdeviceptr /*from*/, std::size_t /*bytes*/, CUstream /*stream*/) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostRegister(void* /*memory*/, std::size_t /*bytes*/, unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned /*flags*/) {
  return *address = std::bit_cast<CUdeviceptr>(memory), CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream /*stream*/) { return CUDA_SUCCESS; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
