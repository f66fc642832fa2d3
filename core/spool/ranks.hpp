#pragma once

#include <optional>

namespace lanescope {

struct Rank {
  int number = 0;
  int of = 0;  // 0 if the launcher does not say
};

// This process's place among those that torchrun, mpirun or srun has started. None if it is alone.
std::optional<Rank> own_rank();

}  // namespace lanescope
