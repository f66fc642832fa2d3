// What an .ncu-rep holds besides the counts. Nsight Compute describes the format in its Customization Guide, and the
// messages in extras/FileFormat.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "core/model/profile.hpp"

namespace lanescope {

constexpr std::string_view report_signature{"NVR\0", 4};

struct LaunchDetails {
  Device device;
  Shape shape{.launches = 1};
  Resources resources;
  Duration duration;
  std::string_view cubin;  // empty if the report has none
};

// It points into the bytes.
struct ReportFile {
  std::map<std::string_view, std::vector<LaunchDetails>> launches;  // by symbol, in their order
  std::map<std::string_view, std::string_view> sources;             // by path
};

// Throws if the bytes are damaged.
ReportFile read_report_file(std::string_view bytes);

}  // namespace lanescope
