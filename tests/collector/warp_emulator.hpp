#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "core/machine_code/architecture.hpp"

namespace lanescope::test {

// Runs one warp through sm_90 code that is made of the probes' instructions. Threads that have diverged never meet
// again. An address whose upper half is 0 is not read, and the others are the host's.
class WarpEmulator {
 public:
  WarpEmulator(std::span<const Word> code, std::span<const std::byte> constants) : code_(code), constants_(constants) {}

  // `place` says where on the GPU it is. The kernel finds `input` in R0.
  void run(std::uint32_t place, std::uint32_t input);
  [[nodiscard]] std::uint32_t value_of(unsigned lane, unsigned number) const {
    return threads_[lane].registers[number];
  }

 private:
  struct Thread {
    std::array<std::uint32_t, 256> registers{};
    unsigned predicates = 1U << true_predicate;

    [[nodiscard]] bool holds(std::uint64_t predicate) const {
      return (predicates >> predicate % negated & 1) != predicate / negated;
    }
    void set(std::uint64_t predicate, bool value);
  };

  [[nodiscard]] std::uint32_t lanes_where(std::uint32_t active, std::uint64_t predicate) const;
  void execute(Word word, unsigned lane, std::uint32_t active, const std::array<Thread, 32>& before);
  std::uint32_t access_memory(Word word, const Thread& thread);

  std::span<const Word> code_;
  std::span<const std::byte> constants_;
  std::array<Thread, 32> threads_;
  std::uint32_t place_ = 0;
  std::uint32_t clock_ = 0;
  std::minstd_rand random_;
};

}  // namespace lanescope::test
