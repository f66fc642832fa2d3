// A model of the CUPTI behaviour in docs/collector.md. Its counts and times are synthetic.
#pragma once

#include <gtest/gtest.h>

#include <set>
#include <utility>

#include "cupti_collector/measuring/gpu.hpp"

namespace lanescope::test {

class SimulatedGpu : public collector::Gpu {
 public:
  using Patching = collector::Patching;
  using Seconds = collector::Seconds;

  static constexpr std::uint32_t cubin = 7;
  static constexpr double slowdown = 700;

  void load(const collector::KernelPointer& kernel, std::size_t bytes) {
    loaded_.insert(kernel.get());
    loaded_bytes_ += bytes;
  }

  void lose(const collector::BatchPointer& graph) { lost_graphs_.insert(graph); }

  // Launches are queued, as on a real GPU: the clock moves only when the host waits.
  void run(const collector::BatchPointer& batch, Seconds unpatched_time, bool timed) {
    const bool lost = batch->is_graph && lost_graphs_.contains(batch);
    if (batch->is_graph && patching_ == Patching::off) lose(batch);
    bool patched = false;
    for (const collector::Launch& launch : batch->launches) patched = (!lost && count(launch)) || patched;
    const Seconds duration = unpatched_time * (patched ? slowdown : 1);
    busy_until = std::max(busy_until, clock) + duration;
    if (timed) running_.emplace(busy_until, collector::Timing{batch, duration});
  }

  bool wait_for(std::optional<collector::StreamId> stream, Seconds patience) override {
    if (capturing) return false;
    const bool finishes = (!held || stream) && busy_until - clock <= patience;
    clock = finishes ? std::max(clock, busy_until) : clock + patience;
    return finishes;
  }

  std::vector<collector::Timing> take_timings() override {
    std::vector<collector::Timing> timings;
    while (!running_.empty() && running_.begin()->first <= clock) {
      timings.push_back(running_.extract(running_.begin()).mapped());
    }
    return timings;
  }

  [[nodiscard]] bool has_several_streams() const override { return several_streams; }
  [[nodiscard]] bool loses_graphs_that_run_unpatched() const override { return true; }
  [[nodiscard]] std::size_t bytes_ever_loaded() const override { return loaded_bytes_; }
  [[nodiscard]] Seconds now() const override { return clock; }

  bool enable(Patching patching) override {
    expect_idle("enable");
    EXPECT_EQ(patching_, Patching::off);
    if (refuses.contains(patching)) return false;
    patching_ = patching;
    if (patching == Patching::eager) patched_ = loaded_;
    return true;
  }

  void disable() override {
    expect_idle("disable");
    EXPECT_TRUE(unflushed_.empty()) << "counts were dropped";
    patching_ = Patching::off;
    patched_.clear();
  }

  std::optional<collector::Flushed> flush() override {
    expect_idle("flush");
    collector::Flushed flushed;
    for (const auto& [symbol, threads] : unflushed_) flushed[cubin][symbol][Metric::thread_instructions] = {threads};
    unflushed_.clear();
    return faulted ? std::nullopt : std::optional(flushed);
  }

  bool start_counters() override {
    expect_idle("taking counters");
    EXPECT_EQ(patching_, Patching::off);
    clock += Seconds(0.01);
    return true;
  }

  Counters stop_counters() override {
    clock = std::max(clock, busy_until);
    return {{counter::launches, 1}};
  }

  void save_checkpoint() override {
    ++checkpoints;
    clock += Seconds(0.001);
  }

  bool held = false;  // a kernel on another stream waits for something that the program has yet to do
  bool several_streams = true;
  bool capturing = false;
  bool faulted = false;
  std::set<Patching> refuses;
  Seconds clock{};
  Seconds busy_until{};
  int checkpoints = 0;

 private:
  // Each thread counts once on the kernel's first instruction, and once in its module's shared function if it has one.
  bool count(const collector::Launch& launch) {
    const collector::LoadedKernel& kernel = *launch.kernel;
    if (patching_ == Patching::lazy && !patched_.contains(&kernel)) {
      expect_idle("lazy patching");
      for (const auto* other : patched_) EXPECT_FALSE(may_share_functions(kernel, *other)) << "illegal address";
      patched_.insert(&kernel);
    }
    if (!patched_.contains(&kernel)) return false;
    unflushed_[kernel.symbol] += launch.threads();
    if (kernel.shared_module != nullptr) unflushed_["callee"] += launch.threads();
    return true;
  }

  void expect_idle(const char* action) const {
    EXPECT_FALSE(held) << action << " hangs the program";
    EXPECT_FALSE(capturing) << action << " breaks the capture";
  }

  Patching patching_ = Patching::off;
  std::set<const collector::LoadedKernel*> loaded_;
  std::set<const collector::LoadedKernel*> patched_;
  std::set<collector::BatchPointer> lost_graphs_;
  std::size_t loaded_bytes_ = 0;
  std::map<std::string, std::uint64_t> unflushed_;
  std::multimap<Seconds, collector::Timing> running_;
};

}  // namespace lanescope::test
