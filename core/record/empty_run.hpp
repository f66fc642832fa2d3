#pragma once

#include "core/record/spool_reader.hpp"
#include "core/record/supervisor.hpp"
#include "core/spool/selection.hpp"

namespace lanescope {

// Both give cause and remedy.
std::string why_nothing_was_measured(const Spool& spool, const Ending& ending, const Command& command,
                                     const spool::Selection& selection);
std::string no_cuda_in(const std::string& program);

}  // namespace lanescope
