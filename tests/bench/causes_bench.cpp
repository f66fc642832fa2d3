// Times the search for causes, on synthetic kernels that are nothing but nested branches, loops and calls.
#include <benchmark/benchmark.h>

#include "tests/core/warp_simulator.hpp"

namespace lanescope {
namespace {

void find_causes(benchmark::State& state) {
  std::mt19937 random(1);
  const Kernel kernel = test::simulate_random_kernel(random, static_cast<int>(state.range(0))).kernel;
  const KernelCounts counts(kernel);
  while (state.KeepRunning()) benchmark::DoNotOptimize(threads::trace_idle_threads(counts));
  state.counters["instructions"] = static_cast<double>(kernel.code.size());
}

BENCHMARK(find_causes)->ArgName("statements")->Arg(56)->Arg(560)->Arg(5600)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lanescope
