#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lanescope {

struct SystemCheck {
  enum class Result : std::uint8_t { good, warning, blocks_recording };

  std::string subject;
  Result result = Result::good;
  std::string text;  // what was found, or cause and remedy
};

// Whether this machine can record. It may take a second, and leaves the driver and the collector in this process.
std::vector<SystemCheck> check_system();

}  // namespace lanescope
