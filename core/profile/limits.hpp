// Profiles travel between people. This is what one must satisfy, wherever it comes from, so that no later step reads
// past an end, wraps a sum or takes for ever. docs/file-format.md states the limits.
#pragma once

#include <stdexcept>

#include "core/model/profile.hpp"

namespace lanescope {

constexpr std::uint64_t max_profile_bytes = std::uint64_t{4} << 30;
constexpr std::uint64_t max_entry_bytes = std::uint64_t{256} << 20;
constexpr std::size_t max_kernels = 100'000;
constexpr std::size_t max_sources = 20'000;
constexpr std::size_t max_notes = 10'000;

// Its text says what is too large, and is meant to follow a file's name.
class PastLimit : public std::runtime_error {
 public:
  PastLimit(std::string_view what, std::uint64_t limit);
};
inline void check_limit(std::uint64_t amount, std::uint64_t limit, std::string_view what) {
  if (amount > limit) throw PastLimit(what, limit);
}

// With 32 slots to a warp instruction, and two profiles added, nothing within these limits passes 2^64.
class CountSum {
 public:
  static constexpr int usual_bits = 57;
  static constexpr int thread_bits = usual_bits + 5;

  void add(std::uint64_t count, int bits = usual_bits) {
    sum_ += count;
    check_limit(std::max(count, sum_), std::uint64_t{1} << bits, "for a sum of counts");
  }

 private:
  std::uint64_t sum_ = 0;
};

// The limits on sums, over all the kernels that it is given.
class SumCheck {
 public:
  void add(const Kernel& kernel);

 private:
  void add(const Columns& columns);

  PerMetric<CountSum> counts_;
  CountSum unsampled_;
  CountSum samples_;
  CountSum nanoseconds_;
  CountSum launches_;
  std::map<std::string, CountSum> counters_;
};

// Throws PastLimit, or std::runtime_error if an index, a length or a value cannot be.
void check_profile(const Profile& profile);

}  // namespace lanescope
