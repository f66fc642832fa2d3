// A model of the CUPTI behaviour in docs/collector.md. Its counts are synthetic.
#pragma once

#include <gtest/gtest.h>

#include <set>

#include "cupti_collector/measuring/gpu.hpp"

namespace lanescope::test {

class SimulatedGpu : public collector::Gpu {
 public:
  using Patching = collector::Patching;
  using Seconds = collector::Seconds;

  static constexpr std::uint32_t cubin = 7;

  void load(const collector::KernelPointer& kernel, std::size_t bytes) {
    loaded_.insert(kernel.get());
    loaded_bytes_ += bytes;
  }

  // Each thread counts once on the kernel's first instruction, and once in its module's shared function if it has one.
  void run(const collector::Launch& launch) {
    const collector::LoadedKernel& kernel = *launch.kernel;
    if (patching_ == Patching::lazy && !patched_.contains(&kernel)) {
      expect_idle("lazy patching");
      for (const auto* other : patched_) EXPECT_FALSE(may_share_functions(kernel, *other)) << "illegal address";
      patched_.insert(&kernel);
    }
    if (!patched_.contains(&kernel)) return;
    const std::uint64_t threads = volume(launch.grid) * volume(launch.block);
    unflushed_[kernel.symbol] += threads;
    if (kernel.shared_module != nullptr) unflushed_["callee"] += threads;
  }

  bool wait_until_idle(Seconds patience) override {
    if (held && !capturing) clock += patience;
    return !held && !capturing;
  }
  [[nodiscard]] bool is_only_busy_stream(std::uint64_t /*stream*/) const override { return !held; }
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

  void save_checkpoint() override {
    ++checkpoints;
    clock += Seconds(0.001);
  }

  bool held = false;  // a kernel on another stream waits for something that the program has yet to do
  bool capturing = false;
  bool faulted = false;
  std::set<Patching> refuses;
  Seconds clock{};
  int checkpoints = 0;

 private:
  void expect_idle(const char* action) const {
    EXPECT_FALSE(held) << action << " hangs the program";
    EXPECT_FALSE(capturing) << action << " breaks the capture";
  }

  Patching patching_ = Patching::off;
  std::set<const collector::LoadedKernel*> loaded_;
  std::set<const collector::LoadedKernel*> patched_;
  std::size_t loaded_bytes_ = 0;
  std::map<std::string, std::uint64_t> unflushed_;
};

}  // namespace lanescope::test
