#include "core/import/ncu_report.hpp"

#include <cstdio>

#include "core/import/ncu_callees.hpp"
#include "core/import/ncu_csv.hpp"
#include "core/support/cuda_tools.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

using Row = std::map<std::string_view, std::string_view>;

fs::path find_ncu() {
  if (auto found = find_tool("ncu", "LANESCOPE_NCU")) return *found;
  throw Error(
      "ncu was not found, and only it can read a report. Put it on PATH or name it in LANESCOPE_NCU, or make a CSV "
      "where it is: ncu --import REPORT --page source --csv --print-source sass");
}

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): what does not parse stays 0, which stands for "not
// recorded"
Dim3 size_in(std::string_view cell) {
  Dim3 size{};
  std::sscanf(std::string(cell).c_str(), "(%u, %u, %u)", size.data(), &size[1], &size[2]);
  return size;
}

LaunchDetails details_in(Row row) {
  const auto number = [&](const char* title) {
    return row[title].empty() ? 0 : static_cast<int>(count_in(row[title]));
  };
  LaunchDetails details;
  details.device.name = row["device__attribute_display_name"];
  std::sscanf(std::string(row["CC"]).c_str(), "%d.%d", &details.device.compute_major, &details.device.compute_minor);
  details.resources = {number("launch__registers_per_thread"), number("launch__shared_mem_per_block_static")};
  if (const Dim3 block = size_in(row["Block Size"]); volume(block) > 0) {
    details.shape.block = block;
    details.shape.grids = {
        {size_in(row["Grid Size"]), static_cast<std::uint32_t>(number("launch__shared_mem_per_block_dynamic")), 1}};
  }
  return details;
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

std::map<std::string_view, std::vector<LaunchDetails>> details_by_kernel(std::string_view raw_page) {
  std::map<std::string_view, std::vector<LaunchDetails>> details;
  Cells titles;
  for_each_row(raw_page, [&](const Cells& cells) {
    if (cells[0] == "ID") titles = cells;
    if (cells[0] == "ID" || cells[0].empty()) return;  // the second row has the units
    Row row;
    for (std::size_t i = 0; i < std::min(titles.size(), cells.size()); ++i) row[titles[i]] = cells[i];
    details[row["Kernel Name"]].push_back(details_in(row));
  });
  return details;
}

}  // namespace

NcuReport::NcuReport(const fs::path& file) {
  const fs::path ncu = find_ncu();
  const std::array<Command, 3> options{{{"--page", "source", "--print-source", "sass"},
                                        {"--page", "source", "--print-source", "cuda,sass"},
                                        {"--page", "raw", "--print-units", "base"}}};
  try {
    for_each_index(options.size(), [&](std::size_t i) {
      Command command{ncu, "--import", fs::absolute(file), "--csv", "--print-kernel-base", "mangled"};
      command.insert(command.end(), options[i].begin(), options[i].end());
      pages_[i] = output_of(command);
    });
  } catch (const Error& error) {
    throw Error("{} Check that the report is whole, and name an ncu that is as new as it in LANESCOPE_NCU.",
                error.what());
  }
  NcuPage page = read_source_page(pages_[0]);
  if (pages_[1].contains("\"Line No\"")) with_lines_ = read_source_page(pages_[1]);

  auto details = details_by_kernel(pages_[2]);
  join_callees(page.launches, [&](const NcuLaunch& table) {
    return details.empty() ? looks_like_a_kernel(table) : details.contains(table.kernel);
  });
  without_counts_ = std::move(page.without_counts);

  std::map<std::string_view, std::vector<NcuLaunch*>> tables;
  for (NcuLaunch& launch : page.launches) tables[launch.kernel].push_back(&launch);
  for (const auto& [kernel, own] : tables) {
    // See drop_echoes; here the raw page says how many launches there were.
    const std::size_t step = own.size() == 2 * details[kernel].size() ? 2 : 1;
    if (own.size() != step * details[kernel].size()) details[kernel].assign(own.size(), {});
    for (std::size_t i = 0; i < own.size(); i += step) {
      add_lines(launches_.emplace_back(std::move(*own[i]), details[kernel][i / step]).first);
    }
  }
}

void NcuReport::add_lines(NcuLaunch& launch) const {
  const auto twin = std::ranges::find_if(with_lines_.launches, [&](const NcuLaunch& other) {
    return std::ranges::binary_search(other.instructions, launch.instructions.front().address, {},
                                      &NcuInstruction::address) &&
           other.kernel == launch.kernel;
  });
  if (twin == with_lines_.launches.end()) return;
  for (NcuInstruction& instruction : launch.instructions) {
    const auto same = std::ranges::lower_bound(twin->instructions, instruction.address, {}, &NcuInstruction::address);
    if (same != twin->instructions.end() && same->address == instruction.address) instruction.lines = same->lines;
  }
}

}  // namespace lanescope
