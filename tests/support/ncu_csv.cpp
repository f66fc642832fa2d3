#include "tests/support/ncu_csv.hpp"

#include <gtest/gtest.h>

#include "core/analysis/counts.hpp"
#include "core/support/text.hpp"
#include "tests/support/recordings.hpp"

namespace lanescope::test {
namespace {

// ncu quotes every cell, and SASS has no quotes in it.
std::vector<std::string> cells_of(std::string_view line) {
  const std::vector<std::string_view> parts = split(line, '"');
  std::vector<std::string> cells;
  for (std::size_t i = 1; i < parts.size(); i += 2) cells.emplace_back(parts[i]);
  return cells;
}

std::string_view first_word(std::string_view text) { return split(trimmed(text), ' ').front(); }

}  // namespace

std::size_t expect_counts_as_in_ncu(const Profile& profile, std::string_view csv) {
  const std::map<std::string, Metric> columns{
      {"Instructions Executed", Metric::warp_instructions},
      {"Thread Instructions Executed", Metric::thread_instructions},
      {"Predicated-On Thread Instructions Executed", Metric::predicated_on},
      {"Divergent Branches", Metric::divergent_branches},
      {"L1 Wavefronts Shared", Metric::shared_wavefronts},
      {"L1 Wavefronts Shared Ideal", Metric::shared_wavefronts_ideal},
      {"L2 Theoretical Sectors Global", Metric::global_sectors},
      {"L2 Theoretical Sectors Global Ideal", Metric::global_sectors_ideal},
      {"L2 Theoretical Sectors Local", Metric::local_sectors},
      {"L1 Tag Requests Global", Metric::global_tags},
  };
  std::map<std::string, std::size_t> rows_of_kernel;
  std::string kernel_name;
  std::vector<std::string> header;
  std::map<std::string, std::size_t> compared_in_kernel;
  for (const std::string_view line : split(csv, '\n')) {
    const std::vector<std::string> cells = cells_of(line);
    if (cells.size() < 2) continue;
    if (cells[0] == "Kernel Name") {
      kernel_name = cells[1];
      rows_of_kernel[kernel_name] = 0;  // ncu may list a kernel more than once
      compared_in_kernel[kernel_name] = 0;
    }
    if (cells[0] == "Address") header = cells;
    if (!cells[0].starts_with("0x")) continue;

    const Kernel& kernel = kernel_named(profile, kernel_name);
    const auto row = static_cast<std::uint32_t>(rows_of_kernel[kernel_name]++);
    EXPECT_EQ(first_word(kernel.code.sass.at(row)), first_word(cells[1])) << kernel_name << " row " << row;
    const Counts counts = KernelCounts(kernel).of(row);
    for (std::size_t i = 0; i < header.size(); ++i) {
      const auto column = columns.find(header[i]);
      if (column == columns.end()) continue;
      EXPECT_EQ(counts[column->second], std::stoull(cells.at(i))) << kernel_name << " row " << row << ": " << header[i];
      ++compared_in_kernel[kernel_name];
    }
  }
  std::size_t compared = 0;
  for (const Kernel& kernel : profile.kernels) {
    EXPECT_EQ(rows_of_kernel[kernel.symbol], kernel.code.size()) << kernel.symbol;
    compared += compared_in_kernel[kernel.symbol];
  }
  return compared;
}

}  // namespace lanescope::test
