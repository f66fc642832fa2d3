// The launches on Nsight Compute's source page. All text points into the CSV.
#pragma once

#include <set>
#include <span>

#include "core/model/profile.hpp"

namespace lanescope {

struct NcuLine {
  std::string_view file;
  std::uint32_t line = 0;

  auto operator<=>(const NcuLine&) const = default;
};

struct NcuInstruction {
  std::uint64_t address = 0;
  std::string_view sass;
  PerMetric<std::uint64_t> counts;
  std::uint64_t samples = 0;                         // a hash of its stall samples, or 0 if it has none
  std::map<std::string_view, std::uint64_t> stalls;  // by CUPTI's name for the reason
  std::vector<NcuLine> lines;                        // its own and those that it is inlined at, in no order

  bool operator==(const NcuInstruction&) const = default;
};

struct NcuLaunch {
  std::string_view kernel;
  PerMetric<bool> measured;
  std::vector<NcuInstruction> instructions;           // the kernel's first
  std::map<std::uint64_t, std::string_view> callees;  // the names that are known, by address

  bool operator==(const NcuLaunch&) const = default;
};

// The instructions of one function.
using NcuFunction = std::span<const NcuInstruction>;
// The kernel, then any separately compiled callee, which lies at another address.
std::vector<NcuFunction> functions_of(const NcuLaunch& launch);

struct NcuPage {
  std::vector<NcuLaunch> launches;
  std::map<NcuLine, std::string_view> source_lines;
  std::vector<std::string> without_rows;      // kernels that it names, but lists nothing for
  std::set<std::string_view> without_counts;  // kernels of which it lists only the code
  bool is_from_window = false;
  bool has_lines = false;  // it is in the CUDA-and-SASS form
};

// Throws with cause and remedy.
NcuPage read_source_page(std::string_view csv);

// In the SASS form, Nsight Compute 2025.3 prints each launch twice if its kernel has line information. This drops the
// second of each such pair, and returns the kernels for which it could as well have been a second launch.
std::vector<std::string_view> drop_echoes(std::vector<NcuLaunch>& launches);

}  // namespace lanescope
