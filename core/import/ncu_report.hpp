#pragma once

#include "core/import/ncu_launches.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// What a report says of a launch beyond its source page.
struct LaunchDetails {
  Device device;
  Shape shape{.launches = 1};
  Resources resources;
};

// An .ncu-rep. Its format is not public, so the user's own ncu reads it.
class NcuReport {
 public:
  explicit NcuReport(const fs::path& file);  // throws with cause and remedy
  NcuReport(const NcuReport&) = delete;
  NcuReport& operator=(const NcuReport&) = delete;

  [[nodiscard]] const std::vector<std::pair<NcuLaunch, LaunchDetails>>& launches() const { return launches_; }
  [[nodiscard]] const std::map<NcuLine, std::string_view>& source_lines() const { return with_lines_.source_lines; }
  [[nodiscard]] const std::set<std::string_view>& without_counts() const { return without_counts_; }

 private:
  void add_lines(NcuLaunch& launch) const;

  std::array<std::string, 3> pages_;
  NcuPage with_lines_;
  std::set<std::string_view> without_counts_;
  std::vector<std::pair<NcuLaunch, LaunchDetails>> launches_;
};

}  // namespace lanescope
