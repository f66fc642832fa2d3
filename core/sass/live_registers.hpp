#pragma once

#include "core/sass/flow_graph.hpp"

namespace lanescope {

// For each instruction, how many general registers hold a value that it writes or reads, or that is read later. In a
// function that is not inlined, those of its callers are left out.
std::vector<std::uint8_t> live_registers(const Code& code, const FlowGraph& graph);

}  // namespace lanescope
