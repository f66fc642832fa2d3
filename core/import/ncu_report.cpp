#include "core/import/ncu_report.hpp"

#include "core/import/ncu_callees.hpp"
#include "core/support/cuda_tools.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

fs::path find_ncu() {
  if (auto found = find_tool("ncu", "LANESCOPE_NCU")) return *found;
  throw Error(
      "ncu was not found, and only it can read a report. Put it on PATH or name it in LANESCOPE_NCU, or make a CSV "
      "where it is: ncu --import REPORT --page source --csv --print-source sass");
}

std::string run_ncu(const fs::path& report, const Command& options) {
  Command command{find_ncu(), "--import", fs::absolute(report)};
  command.insert(command.end(), options.begin(), options.end());
  try {
    return output_of(command);
  } catch (const Error& error) {
    throw Error("{} Check that the report is whole, and name an ncu that is as new as it in LANESCOPE_NCU.",
                error.what());
  }
}

}  // namespace

NcuReport::NcuReport(const fs::path& file)
    : page_(run_ncu(file, {"--csv", "--print-kernel-base", "mangled", "--page", "source", "--print-source", "sass"})) {
  NcuPage page = read_source_page(page_);
  if (read_start_of(file, report_signature.size()) == report_signature) {
    file_.emplace(file);
  } else {  // it is compressed
    const TemporaryFolder folder;
    run_ncu(file, {"--export", folder.path() / "plain.ncu-rep"});
    file_.emplace(folder.path() / "plain.ncu-rep");
  }
  try {
    contents_ = read_report_file(file_->bytes());
  } catch (const std::exception&) {
    throw Error("It is cut short or damaged. Copy the report again, or import its source page as CSV.");
  }

  auto& details = contents_.launches;
  join_callees(page.launches, [&](const NcuLaunch& table) {
    return details.empty() ? looks_like_a_kernel(table) : details.contains(table.kernel);
  });
  // The others are functions that were never called.
  std::ranges::copy_if(page.without_counts, std::inserter(without_counts_, without_counts_.end()),
                       [&](std::string_view symbol) { return details.contains(symbol); });

  std::map<std::string_view, std::vector<NcuLaunch*>> tables;
  for (NcuLaunch& launch : page.launches) tables[launch.kernel].push_back(&launch);
  for (const auto& [kernel, own] : tables) {
    // See drop_echoes; here the file says how many launches there were.
    const std::size_t step = own.size() == 2 * details[kernel].size() ? 2 : 1;
    if (own.size() != step * details[kernel].size()) details[kernel].assign(own.size(), {});
    for (std::size_t i = 0; i < own.size(); i += step)
      launches_.emplace_back(std::move(*own[i]), details[kernel][i / step]);
  }
}

}  // namespace lanescope
