#pragma once

#include "core/import/ncu_launches.hpp"
#include "core/import/report_file.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// An .ncu-rep. The user's own ncu prints its SASS with the counts, and the rest is read from the file.
class NcuReport {
 public:
  explicit NcuReport(const fs::path& file);  // throws with cause and remedy
  NcuReport(const NcuReport&) = delete;
  NcuReport& operator=(const NcuReport&) = delete;

  [[nodiscard]] const std::vector<std::pair<NcuLaunch, LaunchDetails>>& launches() const { return launches_; }
  [[nodiscard]] const std::map<std::string_view, std::string_view>& sources() const { return contents_.sources; }
  [[nodiscard]] const std::set<std::string_view>& without_counts() const { return without_counts_; }

 private:
  std::string page_;
  std::optional<MappedFile> file_;
  ReportFile contents_;
  std::set<std::string_view> without_counts_;
  std::vector<std::pair<NcuLaunch, LaunchDetails>> launches_;
};

}  // namespace lanescope
