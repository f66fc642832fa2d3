#pragma once

#include <functional>

#include "core/machine_code/line_table.hpp"
#include "core/model/code_builder.hpp"

namespace lanescope {

// Takes a file of the line table to its index in the profile.
using SourceOf = std::function<std::uint32_t(std::size_t file)>;

// A section's functions and each instruction's location, without SASS.
CodeBuilder::Section describe_section(const Cubin::Section& section, const LineTable& lines, const SourceOf& source_of,
                                      CodeBuilder& code);

}  // namespace lanescope
