#include "core/import/ncu_launches.hpp"

#include <charconv>
#include <set>

#include "core/import/ncu_csv.hpp"
#include "core/model/symbol_names.hpp"
#include "core/profile/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// A section gives its columns labels. Metrics that were asked for by name keep that.
const std::map<std::string_view, Metric> metrics_by_title{
    {"Instructions Executed", Metric::warp_instructions},
    {"inst_executed", Metric::warp_instructions},
    {"Thread Instructions Executed", Metric::thread_instructions},
    {"thread_inst_executed", Metric::thread_instructions},
    {"Predicated-On Thread Instructions Executed", Metric::predicated_on},
    {"thread_inst_executed_true", Metric::predicated_on},
    {"Divergent Branches", Metric::divergent_branches},
    {"L1 Wavefronts Shared", Metric::shared_wavefronts},
    {"memory_l1_wavefronts_shared", Metric::shared_wavefronts},
    {"L1 Wavefronts Shared Ideal", Metric::shared_wavefronts_ideal},
    {"memory_l1_wavefronts_shared_ideal", Metric::shared_wavefronts_ideal},
    {"L2 Theoretical Sectors Global", Metric::global_sectors},
    {"memory_l2_theoretical_sectors_global", Metric::global_sectors},
    {"L2 Theoretical Sectors Global Ideal", Metric::global_sectors_ideal},
    {"memory_l2_theoretical_sectors_global_ideal", Metric::global_sectors_ideal},
    {"L2 Theoretical Sectors Local", Metric::local_sectors},
    {"memory_l2_theoretical_sectors_local", Metric::local_sectors},
    {"L1 Tag Requests Global", Metric::global_tags},
    {"memory_l1_tag_requests_global", Metric::global_tags},
    // In Nsight Compute 2020.
    {"L1 Sectors Shared", Metric::shared_wavefronts},
    {"L1 Sectors Shared Ideal", Metric::shared_wavefronts_ideal},
    {"L2 Sectors Global", Metric::global_sectors},
    {"L2 Sectors Global Ideal", Metric::global_sectors_ideal},
};

std::optional<Metric> metric_titled(std::string_view title) {
  if (const auto known = metrics_by_title.find(title); known != metrics_by_title.end()) return known->second;
  const auto named = std::ranges::find(metrics, title, &MetricName::cupti);
  return named == metrics.end() ? std::nullopt : std::optional(named->metric);
}

// Empty for any other column.
std::string_view stall_titled(std::string_view title) {
  static const std::map<std::string_view, std::string_view> short_names{
      {"dispatch", "dispatch_stall"}, {"imc", "imc_miss"},
      {"lg", "lg_throttle"},          {"long_sb", "long_scoreboard"},
      {"math", "math_pipe_throttle"}, {"mio", "mio_throttle"},
      {"no_inst", "no_instructions"}, {"short_sb", "short_scoreboard"},
      {"sleep", "sleeping"},          {"tex", "tex_throttle"}};
  const std::string_view prefix = title.starts_with("smsp") ? "smsp__pcsamp_warps_issue_stalled_" : "stall_";
  if (!title.starts_with(prefix) || title.contains(' ') || title.ends_with("not_issued")) return {};
  title.remove_prefix(prefix.size());
  return short_names.contains(title) ? short_names.at(title) : title;
}

// The cells from `first` to `last` as they stood in the row.
std::string_view joined(const Cells& cells, std::size_t first, std::size_t last) {
  return {cells[first].data(), cells[last].data() + cells[last].size()};
}

// The compiler ends each function with a jump to itself, and pads it to 128 bytes.
bool is_whole(NcuFunction function) {
  constexpr std::size_t alignment = 128 / instruction_bytes;
  const auto last =
      std::ranges::find_if(function.rbegin(), function.rend(), [](auto& each) { return each.sass != "NOP"; });
  return function.size() % alignment == 0 && last != function.rend() &&
         (last->sass.empty() || last->sass.starts_with("BRA "));
}

// ncu prints "0x7f6cb3c43300", and its window "00007f6c b3c43300".
std::optional<std::uint64_t> address_in(std::string_view cell) {
  constexpr std::size_t half = 8;
  const bool is_from_window = cell.size() == 2 * half + 1 && cell[half] == ' ';
  if (!is_from_window && !cell.starts_with("0x")) return std::nullopt;
  const std::string digits = is_from_window ? std::string(cell).erase(half, 1) : std::string(cell.substr(2));
  std::uint64_t address = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), address, 16);
  return address;
}

// The rows may come by line, or as a spreadsheet has sorted them.
void put_in_order(NcuLaunch& launch) {
  std::vector<NcuInstruction>& rows = launch.instructions;
  const std::uint64_t first_listed = rows.front().address;
  std::ranges::sort(rows, {}, &NcuInstruction::address);
  std::ptrdiff_t kernel = 0;
  for (const NcuFunction function : functions_of(launch)) {
    if (!is_whole(function)) {
      throw Error(
          "The table of {} is cut short, or rows are missing from it. Export the CSV again, with --print-source sass.",
          short_name(std::string(launch.kernel)));
    }
    if (function.front().address <= first_listed) kernel = function.data() - rows.data();
  }
  std::ranges::rotate(rows, rows.begin() + kernel);
}

class PageReader {
 public:
  void take(const Cells& cells) {
    if (cells.size() < 2) return;
    if (cells[0] == "Kernel Name") return start_launch(cells[1]);
    if (cells[0] == "File Path") {
      line_.file = cells[1];
    } else if (cells[0] == "Function Name") {
      // A launch has a table for each of its files.
      if (page_.launches.empty() || page_.launches.back().kernel != cells[1] || files_.contains(line_.file))
        start_launch(cells[1]);
      files_.insert(line_.file);
    } else if (cells[0] == "Address" || cells[0] == "Line No" || cells[0] == "#") {
      read_titles(cells);
    } else if (address_column_ && !page_.launches.empty()) {
      read_row(cells);
    }
  }

  NcuPage finish() {
    finish_launch();
    return std::move(page_);
  }

 private:
  void start_launch(std::string_view kernel) {
    finish_launch();
    page_.launches.push_back({kernel});
  }

  void finish_launch() {
    NcuLaunch* launch = page_.launches.empty() ? nullptr : &page_.launches.back();
    if (launch != nullptr && !launch->instructions.empty() && launch->measured[Metric::warp_instructions])
      put_in_order(*launch);
    files_.clear();
    positions_.clear();
  }

  void read_titles(const Cells& titles) {
    page_.is_from_window = titles[0] == "#";
    if (page_.launches.empty()) start_launch("kernel");  // the window of Nsight Compute saves one table, with no name
    titles_ = titles;
    const auto address = std::ranges::find(titles, "Address");
    address_column_ = address == titles.end() ? std::nullopt : std::optional<std::size_t>(address - titles.begin());
    page_.has_lines = titles[0] == "Line No";
    page_.launches.back().measured = {};
    columns_.clear();
    for (const std::string_view title : titles) {
      if (columns_.emplace_back(metric_titled(title))) page_.launches.back().measured[*columns_.back()] = true;
    }
  }

  // The window's table starts with a row that has only the kernel's name.
  void name_launch_by(const Cells& cells) {
    NcuLaunch& launch = page_.launches.back();
    const bool is_label = titles_.size() > 1 && titles_[1] == "Label" && !cells[1].empty();
    if (is_label && launch.instructions.empty()) launch.kernel = cells[1];
  }

  void read_cell(NcuInstruction& row, std::size_t column, std::string_view cell) {
    if (titles_[column].starts_with("Warp Stall Sampling") && cell != "0")
      row.samples ^= std::hash<std::string_view>()(cell) + column;
    if (cell.empty()) return;  // the window leaves zeros out
    if (columns_[column]) sum_.add(row.counts[*columns_[column]] = count_in(cell), CountSum::thread_bits);
    if (const std::string_view reason = stall_titled(titles_[column]); !reason.empty()) {
      if (const std::uint64_t samples = count_in(cell); samples > 0)
        sum_.add(row.stalls[reason] = samples, CountSum::thread_bits);
    }
  }

  void read_row(const Cells& cells) {
    const std::size_t surplus = cells.size() - std::min(cells.size(), titles_.size());
    if (page_.has_lines && !cells[0].empty()) {
      if (std::from_chars(cells[0].begin(), cells[0].end(), line_.line).ec == std::errc()) {
        if (cells[1] != "<Unable to open source file>") page_.source_lines[line_] = joined(cells, 1, 1 + surplus);
      }
      return;
    }
    const std::string_view address = *address_column_ < cells.size() ? cells[*address_column_] : "";
    if (!address_in(address)) return name_launch_by(cells);
    if (cells.size() < std::max(titles_.size(), *address_column_ + 2)) {
      throw Error("The row for {} is cut short. Export the CSV again.", address);
    }

    std::vector<NcuInstruction>& instructions = page_.launches.back().instructions;
    NcuInstruction row{.sass = trimmed(joined(cells, *address_column_ + 1, *address_column_ + 1 + surplus))};
    row.address = *address_in(address);
    if (row.sass == "???") row.sass = {};  // an ncu that no longer knows the GPU
    const auto [position, is_new] = positions_.try_emplace(row.address, instructions.size());
    for (std::size_t i = *address_column_ + 2; is_new && i < titles_.size(); ++i) read_cell(row, i, cells[i + surplus]);
    if (is_new) instructions.push_back(row);
    std::vector<NcuLine>& lines = instructions[position->second].lines;
    if (page_.has_lines && !std::ranges::contains(lines, line_)) lines.push_back(line_);
  }

  NcuPage page_;
  CountSum sum_;  // launches are summed before the profile is checked
  Cells titles_;
  std::vector<std::optional<Metric>> columns_;
  std::optional<std::size_t> address_column_;
  NcuLine line_;
  std::set<std::string_view> files_;
  std::map<std::uint64_t, std::size_t> positions_;
};

void set_aside_tables_without_counts(NcuPage& page) {
  std::erase_if(page.launches, [&](const NcuLaunch& launch) {
    const PerMetric<bool>& has = launch.measured;
    if (has[Metric::warp_instructions] && (has[Metric::thread_instructions] || has[Metric::predicated_on]))
      return false;
    return page.without_counts.insert(launch.kernel), true;
  });
  if (page.launches.empty() && page.is_from_window) {
    throw Error(
        "It has no thread counts. In Nsight Compute's Column Chooser, show Instructions Executed, Thread Instructions "
        "Executed and Predicated-On Thread Instructions Executed, and export again. Or import the .ncu-rep.");
  }
  if (page.launches.empty()) {
    throw Error("It has no thread counts for {}. Profile again with: ncu --section SourceCounters",
                short_name(std::string(*page.without_counts.begin())));
  }
  for (const NcuLaunch& launch : page.launches) page.without_counts.erase(launch.kernel);
}

}  // namespace

std::vector<NcuFunction> functions_of(const NcuLaunch& launch) {
  const NcuFunction all = launch.instructions;
  std::vector<NcuFunction> functions;
  for (std::size_t first = 0, end = 1; first < all.size(); ++end) {
    if (end < all.size() && all[end].address == all[end - 1].address + instruction_bytes &&
        !launch.callees.contains(all[end].address))
      continue;
    functions.push_back(all.subspan(first, end - first));
    first = end;
  }
  return functions;
}

NcuPage read_source_page(std::string_view csv) {
  PageReader reader;
  for_each_row(csv, [&](const Cells& cells) { reader.take(cells); });
  NcuPage page = reader.finish();
  for (const NcuLaunch& launch : page.launches) {
    if (launch.instructions.empty()) page.without_rows.emplace_back(launch.kernel);
  }
  std::erase_if(page.launches, [](const NcuLaunch& launch) { return launch.instructions.empty(); });
  if (page.launches.empty() && csv.contains("0x") && csv.contains("Source")) {
    throw Error(
        "It is not laid out as ncu prints it: a spreadsheet may have saved it with semicolons, tabs, other line ends "
        "or other columns. Use the CSV as ncu printed it, or save it with commas.");
  }
  if (page.launches.empty()) {
    throw Error(
        "It holds no SASS of Nsight Compute's source page. Make the CSV with: ncu --import REPORT --page source --csv "
        "--print-source sass");
  }
  set_aside_tables_without_counts(page);
  return page;
}

std::vector<std::string_view> drop_echoes(std::vector<NcuLaunch>& launches) {
  std::set<std::string_view> single;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    if (i + 1 < launches.size() && launches[i] == launches[i + 1]) {
      ++i;
    } else {
      single.insert(launches[i].kernel);
    }
  }

  // Two launches never have the same samples, so one pair that has some shows that this ncu echoes. But beside a kernel
  // that it prints once, a pair may be two launches of another such.
  bool is_certain = false;
  std::set<std::string_view> halved;
  std::vector<NcuLaunch> kept;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const NcuLaunch& launch = kept.emplace_back(std::move(launches[i]));
    if (single.contains(launch.kernel)) continue;
    ++i;
    halved.insert(launch.kernel);
    is_certain = is_certain || std::ranges::any_of(launch.instructions, [](auto& each) { return each.samples != 0; });
  }
  launches = std::move(kept);
  return is_certain && single.empty() ? std::vector<std::string_view>() : std::vector(halved.begin(), halved.end());
}

}  // namespace lanescope
