#include "core/profile/limits.hpp"

#include <format>
#include <ranges>

#include "core/model/demangler.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_inline_depth = 1000;
constexpr std::size_t max_stall_reasons = 64;
constexpr int max_device_value = 1 << 24;

void require(bool condition, const char* what_is_wrong) {
  if (!condition) throw std::runtime_error(what_is_wrong);
}

class NameBudget {
 public:
  void spend_on(const std::string& symbol) {
    const std::optional<std::string> name = demangle(own_symbol(symbol), left_);
    if (!name) throw PastLimit("bytes of demangled names", max_name_bytes);
    left_ -= std::min(left_, name->size());
  }

 private:
  std::size_t left_ = max_name_bytes;
};

bool is_plausible(int value, int most = max_device_value) { return value >= 0 && value <= most; }

void check_shape(const Shape& shape) {
  const auto fits_a_block = [](std::uint64_t threads) { return threads <= max_block_threads; };
  require(!shape.block || (std::ranges::all_of(*shape.block, fits_a_block) && fits_a_block(volume(*shape.block))),
          "a block is too large");
  require(shape.grids.size() <= max_grids_per_shape, "a shape has too many grids");
  for (const Grid& grid : shape.grids)
    require(grid.dynamic_shared_bytes <= max_device_value, "a grid's shared memory is too large");
  if (!shape.occupancy) return;
  const Occupancy& tables = *shape.occupancy;
  require(is_plausible(tables.blocks, max_block_threads), "an occupancy is out of range");
  for (const Occupancy::Steps* steps :
       {&tables.by_block_size, &tables.by_registers, &tables.by_dynamic_shared_bytes, &tables.by_shared_bytes}) {
    for (const auto& [up_to, blocks] : *steps)
      require(is_plausible(up_to) && is_plausible(blocks, max_block_threads), "an occupancy is out of range");
  }
}

void check_consistent(const Kernel& kernel, const Profile& profile) {
  const Code& code = kernel.code;
  const auto is_location_before = [](std::int32_t location, std::size_t end) {
    return location >= no_location && std::cmp_less(location, end);
  };
  require(kernel.device < profile.devices.size(), "a kernel's device is missing");
  require(code.sass.size() == code.size() && code.location.size() == code.size(), "columns differ in length");
  for (const std::int32_t location : code.location) {
    require(is_location_before(location, code.locations.size()), "an instruction's location is missing");
  }
  require(code.ptx.line_of.size() == (code.ptx.lines.empty() ? 0 : code.size()), "columns differ in length");
  for (const std::uint32_t line : code.ptx.line_of) require(line <= code.ptx.lines.size(), "a line of PTX is missing");
  std::vector<std::size_t> depths;
  for (std::size_t i = 0; i < code.locations.size(); ++i) {
    require(code.locations[i].file < profile.sources.size(), "a location's file is missing");
    require(is_location_before(code.locations[i].inlined_at, i), "a call site is missing");
    depths.push_back(code.locations[i].inlined_at == no_location ? 0 : depths[code.locations[i].inlined_at] + 1);
    check_limit(depths.back(), max_inline_depth, "inlined calls within each other");
  }
  for (const Function& function : code.functions) {
    require(function.first_instruction < code.size(), "a function lies outside the code");
  }
  const auto check_lengths = [&](const Columns& columns) {
    const auto fits = [&](const Column& column) { return column.empty() || column.size() == code.size(); };
    require(
        std::ranges::all_of(columns.values, fits) && fits(columns.unsampled_threads) && fits(columns.sampling_error),
        "columns differ in length");
    std::uint32_t next = 0;
    for (const BlockActivity& block : columns.activity) {
      require(block.first >= next && block.last >= block.first && block.last < code.size(),
              "basic blocks overlap or lie outside the code");
      next = block.last + 1;
    }
  };
  require(is_plausible(kernel.resources.registers) && is_plausible(kernel.resources.static_shared_bytes),
          "a kernel's resources are out of range");
  require(kernel.shapes.size() <= max_shapes_per_kernel + 1, "a kernel has too many shapes");
  for (const ShapeCounts& counts : kernel.shapes) {
    check_shape(counts.shape);
    check_lengths(counts.columns);
  }
  check_lengths(kernel.extrapolated);
  require(kernel.samples.stalls.size() <= max_stall_reasons, "a kernel has too many reasons for stalls");
  for (const SparseColumn& column : kernel.samples.stalls | std::views::values)
    require(column.lower_bound(code.size()) == column.end(), "a sample lies outside the code");
}

}  // namespace

PastLimit::PastLimit(std::string_view what, std::uint64_t limit)
    : runtime_error(std::format("is past the limit of {} {}", grouped(limit), what)) {}

void SumCheck::add(const Kernel& kernel) {
  add(kernel.extrapolated);
  for (const SparseColumn& column : kernel.samples.stalls | std::views::values) {
    for (const std::uint64_t count : column | std::views::values) samples_.add(count);
  }
  launches_.add(kernel.duration.launches);
  nanoseconds_.add(std::max(kernel.duration.nanoseconds, kernel.duration.noise), CountSum::thread_bits);
  for (const auto& [reason, count] : kernel.unmeasured) launches_.add(count);
  for (const auto& [shape, columns] : kernel.shapes) {
    add(columns);
    launches_.add(std::max(shape.launches, shape.measured_launches));
    for (const auto& [name, count] : shape.counters) counters_[name].add(count, CountSum::thread_bits);
  }
}

void SumCheck::add(const Columns& columns) {
  for (const MetricName& name : metrics) {
    const bool is_of_threads = name.metric == Metric::thread_instructions || name.metric == Metric::predicated_on;
    for (const std::uint64_t count : columns[name.metric])
      counts_[name.metric].add(count, is_of_threads ? CountSum::thread_bits : CountSum::usual_bits);
  }
  for (const std::uint64_t count : columns.unsampled_threads) unsampled_.add(count, CountSum::thread_bits);
  for (const std::uint64_t count : columns.sampling_error) unsampled_.add(count, CountSum::thread_bits);
}

void check_profile(const Profile& profile) {
  check_limit(profile.kernels.size(), max_kernels, "kernels");
  check_limit(profile.sources.size(), max_sources, "sources");
  check_limit(profile.notes.size(), max_notes, "notes");
  NameBudget names;
  SumCheck sums;
  for (const Kernel& kernel : profile.kernels) {
    check_consistent(kernel, profile);
    sums.add(kernel);
    names.spend_on(kernel.symbol);
    for (const Function& function : kernel.code.functions) names.spend_on(function.symbol);
  }
  for (const Note& note : profile.notes) {
    require(note.kernel < profile.kernels.size() && note.from <= note.to, "a note's kernel or lines are missing");
    require(profile.kernels[note.kernel].code.size() > 0, "a note's kernel has no code");
    require(note.file ? *note.file < profile.sources.size() : note.to < profile.kernels[note.kernel].code.size(),
            "a note's place is missing");
  }
}

}  // namespace lanescope
