#include "core/analysis/descriptions.hpp"

#include <cmath>
#include <format>

#include "core/support/text.hpp"

namespace lanescope {

std::string describe_size(const Dim3& size, std::string_view times) {
  const int dimensions = size[2] > 1 ? 3 : 1 + static_cast<int>(size[1] > 1);
  return join(std::span(size).first(dimensions), times);
}

std::string describe_threads(double threads) {
  if (threads == std::floor(threads)) return std::format("{:.0f}", threads);
  if (threads < 0.1) return "<0.1";
  if (threads > warp_size - 0.1) return ">31.9";
  return std::format("{:.1f}", threads);
}

std::string describe_launches(const Kernel& kernel) {
  const auto timed = kernel.unmeasured.find(std::string(reasons::for_time.words));
  if (timed == kernel.unmeasured.end() || kernel.unmeasured.size() > 1)
    return describe_launches(kernel.launches(), kernel.measured_launches());
  return std::format("{} launches ({} counted, {} timed)", grouped(kernel.launches()),
                     grouped(kernel.measured_launches()), grouped(timed->second));
}

std::string describe_engines(const Kernel& kernel) {
  const auto& [by_blocks, left_to_cupti] = kernel.engines;
  if (left_to_cupti.empty())
    return by_blocks == 0                            ? ""
           : by_blocks == kernel.measured_launches() ? "counted by basic block"
                                                     : "counted by basic block and by CUPTI";
  const std::string& reason = std::ranges::max_element(left_to_cupti, {}, &Unmeasured::value_type::second)->first;
  if (by_blocks == 0) return "counted by CUPTI, as " + reason;
  return std::format("{} counted by basic block, the others by CUPTI, as {}", grouped(by_blocks), reason);
}

std::string describe_shape(const Shape& shape) {
  return std::format("blocks of {}, {}", shape.block ? describe_size(*shape.block) : "several shapes",
                     describe_launches(shape.launches, shape.measured_launches));
}

std::string describe_blocks(const Kernel& kernel) {
  constexpr std::size_t max_listed = 3;
  std::vector<std::string> sizes;
  for (const ShapeCounts& counts : kernel.shapes) {
    if (counts.shape.grids.empty()) continue;
    if (!counts.shape.block || sizes.size() == max_listed) return "blocks of several shapes";
    sizes.push_back(describe_size(*counts.shape.block));
  }
  return sizes.empty() ? "block shape not recorded" : std::format("blocks of {}", join(sizes, ", "));
}

std::string describe_efficiency(const Counts& counts) {
  return std::format(
      "{}; warp execution efficiency {}, non-predicated {}", counted(counts.warp_instructions(), "warp instruction"),
      percent(counts.warp_execution_efficiency(), 1),
      counts[Metric::predicated_on] ? percent(counts.warp_nonpred_execution_efficiency(), 1) : "not measured");
}

std::string describe_efficiency(const KernelCounts& counts) {
  const Branching branching = branching_of(counts, all_instructions(counts.kernel()));
  return describe_efficiency(counts.total()) +
         (branching.executions > 0 ? "; branch efficiency " + percent(branching.efficiency(), 1) : "");
}

std::string describe_average(double count) {
  if (count > 0 && count < 0.01) return "<0.01";
  return count < 9.95 ? std::format("{:.2g}", count) : grouped(std::llround(count));
}

std::string describe_spread(const KernelCounts& counts) {
  const Spread& spread = counts.kernel().spread;
  if (spread.processes < 2) return {};
  const auto range = [](const Spread::Range& extremes, auto number) {
    const auto& [least, most] = extremes;
    if (number(least.value) == number(most.value)) return number(least.value) + " in each";
    return std::format("{} ({}) to {} ({})", number(least.value), least.process, number(most.value), most.process);
  };
  const double mean =
      counts.total().weighted(counts.total().warp_instructions()) / static_cast<double>(spread.processes);
  return std::format(
      "Across {} processes: warp instructions {}, at most {:.2f} times the mean; warp execution efficiency {}",
      grouped(spread.processes),
      range(spread.warp_instructions, [](double count) { return grouped(std::llround(count)); }),
      spread.warp_instructions[1].value / mean,
      range(spread.warp_execution_efficiency, [](double share) { return percent(share, 1); }));
}

std::string describe_run(const Run& run) {
  if (run.merged > 0)
    return std::format("{}, merged from {}", shell_words(run.command), counted(run.merged, "profile"));
  if (run.date.empty()) return std::format("{}, imported from {}", shell_words(run.command), run.recorded_by);
  std::string date = run.date.substr(0, std::string_view("2027-01-02T17:49").size());
  std::ranges::replace(date, 'T', ' ');
  return std::format("{}, recorded {} UTC", shell_words(run.command), date);
}

std::string describe_device(const Device& device) {
  if (device.name.empty()) return "device not recorded";
  return std::format("{} (sm_{}{})", device.name, device.compute_major, device.compute_minor);
}

}  // namespace lanescope
