#include "core/spool/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace lanescope {

std::optional<Rank> own_rank() {
  // The innermost launcher first. A batch script has SLURM_NTASKS too, but only srun sets the step's.
  constexpr std::array<std::pair<const char*, const char*>, 5> variables{
      {{"RANK", "WORLD_SIZE"},
       {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};
  const auto number_in = [](const char* name) {
    const char* text = std::getenv(name);
    return text == nullptr ? -1 : static_cast<int>(std::strtol(text, nullptr, 10));
  };
  for (const auto& [number, size] : variables) {
    if (const Rank rank{number_in(number), number_in(size)}; rank.number >= 0 && rank.of > 1) return rank;
  }
  // These do not say how many ranks there are. If another launcher does, there is only one.
  if (std::ranges::any_of(variables, [&](const auto& pair) { return number_in(pair.second) == 1; }))
    return std::nullopt;
  for (const char* number : {"PALS_RANKID", "PMIX_RANK"}) {
    if (number_in(number) >= 0) return Rank{number_in(number), 0};
  }
  return std::nullopt;
}

}  // namespace lanescope
