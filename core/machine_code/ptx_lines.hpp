// A cubin that has line information also holds its PTX, and a second line table that leads from the SASS to that.
#pragma once

#include <string_view>
#include <vector>

#include "core/machine_code/line_table.hpp"

namespace lanescope {

// The functions of the PTX that a section was made from. Empty if the cubin has none.
Ptx ptx_of(const Cubin::Section& section, const LineTable& lines);

}  // namespace lanescope
