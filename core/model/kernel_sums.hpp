// A kernel's counts as they are summed launch by launch, before its code is known.
#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// By symbol: the kernel itself, and the separately compiled functions that it called. A column may end at its last
// count that is not zero.
using CountsByFunction = std::map<std::string, Columns>;

inline void add_columns(CountsByFunction& sum, const CountsByFunction& part) {
  for (const auto& [function, columns] : part) add_columns(sum[function], columns);
}

struct ShapeSums {
  Shape shape;
  CountsByFunction functions;
};

struct KernelSums {
  std::string device;            // what tells it from other devices, such as its UUID
  std::optional<CubinId> cubin;  // known once a launch was measured
  std::string symbol;
  Resources resources;
  std::vector<ShapeSums> shapes;
  Unmeasured unmeasured;
  CountsByFunction extrapolated;  // an estimate of the thread counts of the launches that were wanted but not measured
  Spread spread;
  Uncertainty uncertainty;
  Engines engines;
  Duration duration;
  CountsByFunction samples;
  bool has_samples_of_copies = false;

  void add(const ShapeSums& part) {
    ShapeSums& sum = entry_for_block(shapes, part.shape.block);
    sum.shape.add_launches(part.shape);
    add_columns(sum.functions, part.functions);
  }
};

}  // namespace lanescope
