#pragma once

#include "core/import/ncu_launches.hpp"

namespace lanescope {

// For each instruction of a function, its lines in order: the outermost call first, its own line last.
std::vector<std::vector<NcuLine>> inline_chains(NcuFunction function);

}  // namespace lanescope
