// How much of a GPU a kernel's launches keep resident, from the tables that were stored while recording.
#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// A grid's blocks run in waves, each of as many as the GPU holds.
struct Waves {
  Grid grid;
  int blocks_per_sm = 0;
  double count = 0;
  double last_fill = 0;  // up to 1
};

// Of one multiprocessor (SM), under the launches with one block shape.
struct Residency {
  const Shape* shape = nullptr;
  int block_threads = 0;
  int blocks = 0;
  int max_warps = 0;
  int multiprocessors = 0;
  std::vector<std::string> limited_by;   // keys of Occupancy::limits
  std::vector<Waves> waves;              // the grid that ran the most blocks first
  std::optional<double> achieved_warps;  // resident ones, on average, while the SM had any
  std::optional<double> issuing_warps;   // likewise

  [[nodiscard]] int warps() const { return warps_in(blocks, block_threads); }
  [[nodiscard]] int threads() const { return blocks * block_threads; }
  [[nodiscard]] double occupancy() const { return static_cast<double>(warps()) / max_warps; }
  static int warps_in(int blocks, int block_threads) { return blocks * ((block_threads + 31) / 32); }
};

int blocks_at(const Occupancy::Steps& steps, std::int64_t value);

// None if the shape has no tables, as after an import. It points into the shape.
std::optional<Residency> residency_of(const Shape& shape, const Device& device);

// The resident warps if one thing were changed.
struct WhatIf {
  struct Step {
    int up_to = 0;
    int warps = 0;
  };

  std::string_view title;
  int launched = 0;
  std::vector<Step> steps;
  int from = 0;  // nothing is known below this

  // The smallest change that gives more than these.
  [[nodiscard]] std::optional<Step> nearest_gain(int warps) const;
};
// For the block size, the registers and the shared memory.
std::array<WhatIf, 3> what_ifs(const Residency& residency, const Resources& resources);

}  // namespace lanescope
