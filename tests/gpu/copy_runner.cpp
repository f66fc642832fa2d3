// Launches the copy of each kernel in a cubin of random kernels: `copy-runner CUBIN`. It needs no CUPTI, so
// compute-sanitizer can watch it. It prints how many copies have counted their threads.
#include <cuda.h>
#include <dlfcn.h>

#include <cstdio>
#include <numeric>

#include "core/support/files.hpp"
#include "cupti_collector/sources/block_counters/arena.hpp"

namespace {

using namespace lanescope;
using namespace lanescope::collector;

// cuda.h renames some functions by macro: the extra step makes the string of the new name.
#define STRING(name) #name
#define CALL(name, ...) require(reinterpret_cast<decltype(&name)>(dlsym(driver(), STRING(name)))(__VA_ARGS__), #name)

void* driver() {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library;
}

bool require(CUresult result, const char* call) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(std::string(call) + " gave " + std::to_string(result));
  return true;
}

class Memory final : public ArenaMemory {
 public:
  std::optional<std::uint64_t> allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    CALL(cuMemAlloc, &address, bytes);
    return clear(address, bytes), address;
  }
  bool read(std::uint64_t address, std::span<std::byte> into) override {
    return into.empty() || CALL(cuMemcpyDtoH, into.data(), address, into.size());
  }
  bool clear(std::uint64_t address, std::size_t bytes) override { return CALL(cuMemsetD8, address, 0, bytes); }
};

bool run_copy(const Cubin& cubin, const std::string& symbol, CUmodule original, CUdeviceptr table, Arena& arena) {
  const KernelCopy copy = copy_kernel(cubin, symbol, [&](const std::string& variable) {
    CUdeviceptr address = 0;
    return CALL(cuModuleGetGlobal, &address, nullptr, original, variable.c_str()), address;
  });
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  CALL(cuModuleLoadData, &module, copy.cubin.data());
  CALL(cuModuleGetFunction, &function, module, symbol.c_str());
  const Launch launch{.grid = {2, 1, 1}, .block = {96, 1, 1}};
  ProbeArguments piece = arena.take(copy.plan, launch, true).value();
  CUdeviceptr totals = table + 4096 * sizeof(unsigned);
  std::array<void*, 3> arguments{&table, &totals, &piece};
  CALL(cuLaunchKernel, function, launch.grid[0], 1, 1, launch.block[0], 1, 1, 0, nullptr, arguments.data(), nullptr);
  const std::vector<std::uint64_t> counters = arena.read(copy.plan, piece).value().counters;
  arena.take_all_back();
  return std::reduce(counters.begin(), counters.end()) >= launch.threads() / warp_size;
}

int run_copies(const std::string& bytes) {
  CUcontext context = nullptr;
  CUmodule original = nullptr;
  CALL(cuInit, 0);
  CALL(cuDevicePrimaryCtxRetain, &context, 0);
  CALL(cuCtxSetCurrent, context);
  CALL(cuModuleLoadData, &original, bytes.data());
  Memory memory;
  Arena arena(memory);
  arena.open();
  std::vector<unsigned> values(4096);
  std::ranges::generate(values, [next = 0U]() mutable { return next = next * 1664525 + 1013904223; });
  const CUdeviceptr table = memory.allocate(2 * values.size() * sizeof(unsigned)).value();
  CALL(cuMemcpyHtoD, table, values.data(), values.size() * sizeof(unsigned));
  const Cubin cubin(bytes);
  return std::ranges::count_if(cubin.sections(), [&](const auto& section) {
    return run_copy(cubin, std::string(section.first), original, table, arena);
  });
}

}  // namespace

int main(int count, char** arguments) {
  try {
    std::printf("%d copies have counted\n", count == 2 ? run_copies(read_file(arguments[1])) : 0);
  } catch (const std::exception& error) {
    return std::puts(error.what()), 1;
  }
}
