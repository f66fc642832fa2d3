// A program that drives a Measurer as the driver's hooks do, on the simulated GPU.
#pragma once

#include <gmock/gmock.h>

#include "cupti_collector/measuring/measurer.hpp"
#include "tests/collector/simulated_gpu.hpp"

namespace lanescope::test {

using collector::Batch;
using collector::BatchPointer;
using collector::KernelPointer;
using collector::Launch;
using collector::Seconds;

constexpr std::size_t small_module = 10'000;
constexpr std::size_t framework_module = 100'000'000;

struct SimulatedProgram {
  explicit SimulatedProgram(const spool::Selection& selection = {}) : policy(selection) {}

  KernelPointer load(const std::string& symbol, std::size_t bytes = small_module, bool shares_functions = false) {
    auto kernel = std::make_shared<collector::LoadedKernel>(
        collector::LoadedKernel{.symbol = symbol,
                                .shared_module = shares_functions ? this : nullptr,
                                .chosen = policy.chooser.chooses(symbol),
                                .cubin = SimulatedGpu::cubin});
    gpu.load(kernel, bytes);
    return kernel;
  }

  KernelPointer load_polling(const std::string& symbol, std::size_t bytes = small_module) {
    KernelPointer kernel = load(symbol, bytes);
    kernel->waiting.polls = true;
    return kernel;
  }

  BatchPointer instantiate(std::vector<Launch> launches, bool has_unknown_launches = false) {
    auto graph = std::make_shared<Batch>(Batch{std::move(launches), true, has_unknown_launches});
    measurer.before_instantiate(*graph);
    if (!graph->countable) gpu.lose(graph);
    return graph;
  }

  // Returns whether it is to be measured.
  bool submit(const BatchPointer& batch, Seconds time = {}) {
    const collector::Plan plan = measurer.before_launch(*batch, 0);
    gpu.run(batch, time, plan.patched);
    measurer.after_launch(batch, plan);
    submitted += batch->launches.size();
    return plan.verdict == nullptr;
  }

  bool launch(const KernelPointer& kernel, std::uint32_t block = 32, Seconds time = {}, std::uint32_t grid = 1) {
    return submit(std::make_shared<Batch>(Batch{{{kernel, {grid, 1, 1}, {block, 1, 1}}}}), time);
  }

  void synchronize() {
    gpu.held = false;
    gpu.clock = std::max(gpu.clock, gpu.busy_until);
    measurer.checkpoint_if_idle();
  }

  // Exits, checks what holds for every program, and returns how many launches were measured.
  std::uint64_t exit() {
    synchronize();
    measurer.before_exit();
    std::uint64_t measured = 0;
    std::uint64_t excused = 0;
    for (spool::Kernel& kernel : tally.checkpoint().kernels) {
      for (auto& [shape, functions] : kernel.shapes) {
        measured += shape.measured_launches;
        for (const auto& [symbol, columns] : functions) {
          const bool one_size = shape.block && shape.grids.size() == 1;
          EXPECT_EQ(columns[Metric::thread_instructions].at(0),
                    one_size ? shape.measured_launches * volume(*shape.block) * volume(shape.grids[0].size)
                             : functions.at(kernel.symbol)[Metric::thread_instructions].at(0))
              << symbol << " in " << kernel.symbol;
        }
      }
      for (const auto& [reason, launches] : kernel.unmeasured) excused += launches;
    }
    EXPECT_EQ(measured + excused, submitted);
    return measured;
  }

  SimulatedGpu gpu;
  collector::Policy policy;
  collector::Tally tally;
  collector::Measurer measurer{gpu, policy, tally};
  std::uint64_t submitted = 0;
};

}  // namespace lanescope::test
