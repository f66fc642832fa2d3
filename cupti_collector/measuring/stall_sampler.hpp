#pragma once

#include "cupti_collector/launches/waiter.hpp"
#include "cupti_collector/saving/tally.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// CUPTI's PC sampling in one context. docs/collector.md lists how it behaves.
class PcSamplingApi {
 public:
  virtual ~PcSamplingApi() = default;

  // These two wait for running kernels. `start` is false if this GPU or process cannot be sampled.
  virtual bool start(const Idle& idle) = 0;
  virtual void stop(const Idle& idle) = 0;
  // Adds what has been decoded to the tally, which after `stop` is all. False once sampling has failed for good.
  virtual bool fetch() = 0;
};

// Has the GPU sample where warps stand while the launches run whose time the user wants. A sample does not say which
// launch it is from, so sampling pauses for the others.
class StallSampler {
 public:
  StallSampler(PcSamplingApi& cupti, Gpu& gpu, Waiter& waiter, Tally& tally)
      : api_(cupti), gpu_(gpu), waiter_(waiter), tally_(tally) {}

  void before_launch(const Batch& batch, const Plan& plan, StreamId stream);
  void fetch();
  // Before the code that they are from is unloaded.
  void fetch_all(const Idle& idle);
  [[nodiscard]] bool has_unfetched_samples() const { return state_ == State::sampling && has_launched_; }

 private:
  enum class State : std::uint8_t { paused, sampling, failed };

  void note_launch(const Batch& batch, const Plan& plan, bool is_foreign);
  void pause(const Idle& idle);
  void resume(const Idle& idle);

  PcSamplingApi& api_;
  Gpu& gpu_;
  Waiter& waiter_;
  Tally& tally_;
  State state_ = State::paused;
  bool has_launched_ = false;  // since it began to sample
  Seconds paused_at_{};
};

}  // namespace lanescope::collector
