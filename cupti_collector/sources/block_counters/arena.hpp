#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cupti_collector/sources/block_counters/copies_api.hpp"

namespace lanescope::collector {

// The GPU memory that the probes of one context write to. It is handed out piece by piece, and taken back all at once.
class Arena {
 public:
  static constexpr std::uint32_t bytes = 64 << 20;

  // What some launches of one kernel have written.
  struct Contents {
    std::vector<std::uint64_t> counters;  // the sum of all sets
    std::string log;
  };

  explicit Arena(ArenaMemory& driver) : api_(driver) {}

  // False if the GPU has no memory left.
  bool open();
  // Room for launches of about this size; none if the arena is full. A kernel that `is_new` gets a log that holds all
  // accesses of a small launch.
  std::optional<ProbeArguments> take(const CountingPlan& plan, const Launch& launch, bool is_new);
  // None after a kernel has faulted.
  std::optional<Contents> read(const CountingPlan& plan, const ProbeArguments& piece);
  // This clears the pieces that are kept too.
  bool take_all_back();
  // The pieces that are out now are not taken back, until `release_kept`. False if they would leave too little.
  bool keep_pieces();
  void release_kept() { next_ = start_ = base_; }

 private:
  static constexpr std::uint64_t least_shares = 8;

  ArenaMemory& api_;
  // A piece gets a share of what is left. If the kernels of a program's loop did not all fit, the GPU would have to be
  // drained in every round.
  std::uint64_t shares_ = least_shares;
  std::uint64_t pieces_ = 0;
  std::uint64_t base_ = 0;
  std::uint64_t start_ = 0;  // after the pieces that are kept
  std::uint64_t next_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace lanescope::collector
