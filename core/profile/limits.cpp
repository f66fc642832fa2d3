#include "core/profile/limits.hpp"

#include "core/support/error.hpp"

namespace lanescope {
namespace {

// With 32 slots to a warp instruction, and two profiles added, nothing passes 2^64.
constexpr int max_count_bits = 57;
constexpr int max_thread_count_bits = max_count_bits + 5;

class Sum {
 public:
  void add(std::uint64_t count, int bits = max_count_bits) {
    if (count <= (std::uint64_t{1} << bits) - sum_) {
      sum_ += count;
      return;
    }
    throw Error("Its counts add up to more than the limit of 2^{}, past which sums would wrap. Use a part of the run.",
                bits);
  }

 private:
  std::uint64_t sum_ = 0;
};

void require(bool condition, const char* what_is_wrong) {
  if (!condition) throw std::runtime_error(what_is_wrong);
}

void check_consistent(const Kernel& kernel, const Profile& profile) {
  const Code& code = kernel.code;
  const auto is_location_before = [](std::int32_t location, std::size_t end) {
    return location >= no_location && location < static_cast<std::int64_t>(end);
  };
  require(kernel.device < profile.devices.size(), "a kernel's device is missing");
  require(code.sass.size() == code.size() && code.location.size() == code.size(), "columns differ in length");
  for (const std::int32_t location : code.location) {
    require(is_location_before(location, code.locations.size()), "an instruction's location is missing");
  }
  for (std::size_t i = 0; i < code.locations.size(); ++i) {
    require(code.locations[i].file < profile.sources.size(), "a location's file is missing");
    require(is_location_before(code.locations[i].inlined_at, i), "a call site is missing");
  }
  for (const Function& function : code.functions) {
    require(function.first_instruction < code.size(), "a function lies outside the code");
  }
  const auto check_lengths = [&](const Columns& columns) {
    for (const Column& column : columns.values) {
      require(column.empty() || column.size() == code.size(), "columns differ in length");
    }
  };
  for (const ShapeCounts& counts : kernel.shapes) check_lengths(counts.columns);
  check_lengths(kernel.extrapolated);
}

}  // namespace

void check_sums(const Profile& profile) {
  PerMetric<Sum> counts;
  Sum launches;
  std::map<std::string, Sum> counters;
  const auto add = [&](const Columns& columns) {
    for (const MetricName& name : metrics) {
      const bool is_of_threads = name.metric == Metric::thread_instructions || name.metric == Metric::predicated_on;
      for (const std::uint64_t count : columns[name.metric])
        counts[name.metric].add(count, is_of_threads ? max_thread_count_bits : max_count_bits);
    }
  };
  for (const Kernel& kernel : profile.kernels) {
    add(kernel.extrapolated);
    for (const auto& [reason, count] : kernel.unmeasured) launches.add(count);
    for (const auto& [shape, columns] : kernel.shapes) {
      add(columns);
      launches.add(std::max(shape.launches, shape.measured_launches));
      for (const auto& [name, count] : shape.counters) counters[name].add(count, max_thread_count_bits);
    }
  }
}

void check_profile(const Profile& profile) {
  for (const Kernel& kernel : profile.kernels) check_consistent(kernel, profile);
  for (const Note& note : profile.notes) {
    require(note.kernel < profile.kernels.size() && note.from <= note.to, "a note's kernel or lines are missing");
    require(note.file ? *note.file < profile.sources.size() : note.to < profile.kernels[note.kernel].code.size(),
            "a note's place is missing");
  }
  check_sums(profile);
}

}  // namespace lanescope
