#include "core/record/second_run.hpp"

#include <format>

#include "core/model/symbol_names.hpp"

namespace lanescope {
namespace {

// No code is seen in the second run, so kernels go by their symbol.
using DeviceAndSymbol = std::pair<std::string, std::string>;

// What has to be equal for a kernel to have done the same work: its launches, and its blocks where they are all known.
using Workload = std::pair<std::uint64_t, std::uint64_t>;

std::map<std::string, Workload> workloads_in(const spool::Checkpoint& run) {
  std::map<std::string, Workload> workloads;
  for (const KernelSums& kernel : run.kernels) {
    auto& [launches, blocks] = workloads[kernel.symbol];
    for (const ShapeSums& counts : kernel.shapes) {
      launches += counts.shape.launches;
      if (counts.shape.grids.size() == max_grids_per_shape) continue;
      for (const Grid& grid : counts.shape.grids) blocks += grid.launches * volume(grid.size);
    }
  }
  return workloads;
}

std::vector<std::string> kernels_that_differ(const spool::Checkpoint& first, const spool::Checkpoint& second) {
  std::vector<std::pair<std::string, Workload>> differing;
  std::ranges::set_symmetric_difference(workloads_in(first), workloads_in(second), std::back_inserter(differing));
  std::vector<std::string> symbols;
  symbols.reserve(differing.size());
  for (const auto& [symbol, workload] : differing) symbols.push_back(symbol);
  return symbols;
}

// Returns whether it got any.
bool add_counters_to(KernelSums& kernel, const KernelSums& again) {
  bool got_any = false;
  for (const ShapeSums& from : again.shapes) {
    const auto with_block = [&](const std::optional<Dim3>& block) {
      return std::ranges::find(kernel.shapes, block, [](const ShapeSums& counts) { return counts.shape.block; });
    };
    auto to = with_block(from.shape.block);
    if (to == kernel.shapes.end()) to = with_block(std::nullopt);
    if (to == kernel.shapes.end() || from.shape.counters.empty()) continue;
    add_counters(to->shape.counters, from.shape.counters);
    got_any = true;
  }
  return got_any;
}

std::string why_without_counters(const KernelSums& repeated) {
  const auto has_counters = [](const ShapeSums& counts) { return !counts.shape.counters.empty(); };
  if (std::ranges::any_of(repeated.shapes, has_counters) || repeated.unmeasured.empty())
    return "the second run had other block shapes";
  return std::ranges::max_element(repeated.unmeasured, {}, &Unmeasured::value_type::second)->first;
}

}  // namespace

void add_second_run(spool::Checkpoint& first, const spool::Checkpoint& second) {
  for (const std::string& problem : second.problems) {
    if (!std::ranges::contains(first.problems, problem))
      first.problems.push_back("In the second run, for hardware counters: " + problem);
  }
  if (second.kernels.empty() && !second.problems.empty()) return;
  if (const std::vector<std::string> symbols = kernels_that_differ(first, second); !symbols.empty()) {
    first.problems.push_back(std::format(
        "The second run, for hardware counters, differed from the first in the launches of {}. Their "
        "counters may describe different work. Make the program deterministic, for example with a fixed seed.",
        list_kernel_names(symbols)));
  }

  std::map<DeviceAndSymbol, const KernelSums*> repeated;
  std::map<DeviceAndSymbol, int> builds;
  for (const KernelSums& kernel : second.kernels) repeated[{kernel.device, kernel.symbol}] = &kernel;
  for (const KernelSums& kernel : first.kernels) builds[{kernel.device, kernel.symbol}] += kernel.cubin ? 1 : 0;
  std::map<std::string, std::vector<std::string>> lacking;  // by reason
  for (KernelSums& kernel : first.kernels) {
    const auto again = repeated.find({kernel.device, kernel.symbol});
    if (!kernel.cubin || again == repeated.end()) continue;
    if (builds[again->first] > 1) {
      lacking["several kernels have this name"].push_back(kernel.symbol);
    } else if (!add_counters_to(kernel, *again->second) &&
               !again->second->unmeasured.contains(std::string(reasons::refused.words))) {
      lacking[why_without_counters(*again->second)].push_back(kernel.symbol);
    }
  }
  for (const auto& [reason, symbols] : lacking) {
    first.problems.push_back(std::format("No hardware counters for {} ({}).", list_kernel_names(symbols), reason));
  }
}

}  // namespace lanescope
