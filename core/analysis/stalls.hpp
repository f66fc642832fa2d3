// What the sampled warps of a kernel were waiting for.
#pragma once

#include <span>

#include "core/model/profile.hpp"

namespace lanescope {

// The plain groups of NVIDIA's stall reasons.
enum class Wait : std::uint8_t { running, arithmetic, memory, barrier, instructions };
constexpr std::array<std::string_view, 5> wait_names{"running", "arithmetic", "memory", "barrier", "instructions"};
using SamplesByWait = std::array<std::uint64_t, wait_names.size()>;

// Why it takes as long as it does.
enum class Delay : std::uint8_t {
  own,          // the instruction's own latency, which more warps would hide
  queue,        // other warps are using the same unit
  near_result,  // of shared memory or a slow function
  far_result,   // of global or local memory
  far_queue,
  other_warps,  // at a barrier
};

// Some samples on one instruction.
struct Stall {
  std::uint32_t waiter = 0;
  std::uint32_t source = 0;  // the instruction that it waits for, or else the waiter
  std::string_view reason;   // NVIDIA's name
  Wait wait = Wait::running;
  Delay delay = Delay::own;
  std::uint64_t samples = 0;
};

// It points into the kernel.
class Stalls {
 public:
  explicit Stalls(const Kernel& kernel);

  // In the order of their waiters. There are none if the kernel was not sampled.
  [[nodiscard]] std::span<const Stall> all() const { return all_; }
  [[nodiscard]] std::span<const Stall> on(std::uint32_t waiter) const;
  [[nodiscard]] std::uint64_t samples() const { return samples_; }

 private:
  std::vector<Stall> all_;
  std::uint64_t samples_ = 0;
};

}  // namespace lanescope
