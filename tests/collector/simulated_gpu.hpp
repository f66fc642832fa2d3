// A model of the CUPTI behaviour in docs/collector.md. Its counts and times are synthetic.
#pragma once

#include <gtest/gtest.h>

#include <set>
#include <utility>

#include "cupti_collector/sources/hardware_counters/counter_source.hpp"
#include "cupti_collector/sources/sass_metrics/sass_metrics_api.hpp"

namespace lanescope::test {

class SimulatedGpu : public collector::Gpu, public collector::SassMetricsApi, public collector::CountersApi {
 public:
  using Idle = collector::Idle;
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

  bool wait_for_stream(collector::StreamId /*stream*/, Seconds patience) override { return wait(true, patience); }
  Idle wait_until_idle(Seconds patience) override {
    Idle idle(idle_, std::try_to_lock);
    EXPECT_TRUE(idle.owns_lock()) << "it waits while it keeps the program from loading code";
    return wait(!held, patience) ? std::move(idle) : Idle();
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

  bool enable(Patching patching, const Idle& idle) override {
    expect_idle("enable", idle);
    EXPECT_EQ(patching_, Patching::off);
    if (refuses.contains(patching)) return false;
    patching_ = patching;
    if (patching == Patching::eager) patched_ = loaded_;
    return true;
  }

  void disable(const Idle& idle) override {
    expect_idle("disable", idle);
    EXPECT_TRUE(unflushed_.empty()) << "counts were dropped";
    patching_ = Patching::off;
    patched_.clear();
    threads_missed = 0;
  }

  std::optional<collector::Flushed> flush(const Idle& idle) override {
    expect_idle("flush", idle);
    collector::Flushed flushed;
    for (const auto& [symbol, threads] : unflushed_) flushed[cubin][symbol][Metric::thread_instructions] = {threads};
    for (const auto& [symbol, slots] : std::exchange(unflushed_idle_slots_, {}))
      flushed[cubin][symbol][Metric::warp_instructions] = {unflushed_[symbol] / warp_size, slots / warp_size};
    unflushed_.clear();
    return faulted ? std::nullopt : std::optional(flushed);
  }

  bool start(const Idle& idle) override {
    expect_idle("taking counters", idle);
    EXPECT_EQ(patching_, Patching::off);
    clock += Seconds(0.01);
    return true;
  }

  Counters stop() override {
    clock = std::max(clock, busy_until);
    return {{counter::launches, 1}};
  }

  void save_checkpoint() {
    ++checkpoints;
    clock += Seconds(0.001);
  }

  bool held = false;  // a kernel on another stream waits for something that the program has yet to do
  bool several_streams = true;
  bool capturing = false;
  bool faulted = false;
  std::uint64_t threads_missed = 0;         // of each launch, until patching is disabled
  std::uint64_t idle_slots_per_thread = 0;  // on the second instruction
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
    unflushed_[kernel.symbol] += launch.threads() - threads_missed;
    if (idle_slots_per_thread > 0) unflushed_idle_slots_[kernel.symbol] += launch.threads() * idle_slots_per_thread;
    if (kernel.shared_module != nullptr) unflushed_["callee"] += launch.threads();
    return true;
  }

  void expect_idle(const char* action) const {
    EXPECT_FALSE(held) << action << " hangs the program";
    EXPECT_FALSE(capturing) << action << " breaks the capture";
  }

  void expect_idle(const char* action, const Idle& idle) const {
    EXPECT_TRUE(idle.owns_lock()) << action;
    expect_idle(action);
  }

  bool wait(bool can_finish, Seconds patience) {
    if (capturing) return false;
    const bool finishes = can_finish && busy_until - clock <= patience;
    clock = finishes ? std::max(clock, busy_until) : clock + patience;
    return finishes;
  }

  std::mutex idle_;
  Patching patching_ = Patching::off;
  std::set<const collector::LoadedKernel*> loaded_;
  std::set<const collector::LoadedKernel*> patched_;
  std::set<collector::BatchPointer> lost_graphs_;
  std::size_t loaded_bytes_ = 0;
  std::map<std::string, std::uint64_t> unflushed_;
  std::map<std::string, std::uint64_t> unflushed_idle_slots_;
  std::multimap<Seconds, collector::Timing> running_;
};

}  // namespace lanescope::test
