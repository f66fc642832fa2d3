// A program that drives a Measurer as the driver's hooks do, on the simulated GPU.
#pragma once

#include <gmock/gmock.h>

#include "cupti_collector/measuring/measurer.hpp"
#include "cupti_collector/sources/sass_metrics/sass_source.hpp"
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
  using MakeSource = std::function<std::unique_ptr<collector::Source>(collector::Tally&)>;

  explicit SimulatedProgram(const spool::Selection& selection = {}, const MakeSource& make_first_source = {})
      : policy(selection) {
    if (make_first_source) measurer.add_source(make_first_source(tally));
    if (selection.counters) {
      measurer.add_source(std::make_unique<collector::CounterSource>(gpu, gpu, waiter, tally));
    } else {
      measurer.add_source(std::make_unique<collector::SassSource>(gpu, gpu, waiter, tally, selection.all_launches));
    }
  }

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
    gpu.run(batch, time, plan.is_timed());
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
    measurer.save_if_idle();
  }

  // Exits, checks what holds for every program, and returns how many launches were measured.
  std::uint64_t exit() {
    synchronize();
    measurer.before_exit();
    std::uint64_t measured = 0;
    std::uint64_t excused = 0;
    for (KernelSums& kernel : kernels()) {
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

  // What would be saved now.
  std::vector<KernelSums> kernels() {
    std::vector<KernelSums> sums;
    tally.with_checkpoint([&](const spool::Checkpoint& checkpoint) { sums = checkpoint.kernels; });
    return sums;
  }

  SimulatedGpu gpu;
  collector::Policy policy;
  collector::Tally tally;
  collector::Waiter waiter{gpu};
  collector::Measurer measurer{gpu, waiter, policy, tally, [this] { gpu.save_checkpoint(); }};
  std::uint64_t submitted = 0;
};

}  // namespace lanescope::test
