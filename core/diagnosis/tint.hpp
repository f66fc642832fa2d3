#pragma once

#include <cstdint>

namespace lanescope {

// What a colour means. The window's theme says how each looks.
enum class Tint : std::uint8_t { working, predicated_off, inactive, excess, local, arithmetic, fetching, neutral };

}  // namespace lanescope
