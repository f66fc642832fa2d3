#include "cupti_collector/measuring/tally.hpp"

namespace lanescope::collector {

void Tally::add_measured(const LoadedKernel& kernel, spool::ShapeCounts counts) {
  counts.shape.measured_launches = counts.shape.launches;
  record_of(kernel).add(counts);
  launches_ += counts.shape.launches;
}

void Tally::add_unmeasured(const LoadedKernel& kernel, const Shape& shape, std::string_view reason) {
  spool::Kernel& record = record_of(kernel);
  record.add({.shape = shape});
  record.unmeasured[std::string(reason)] += shape.launches;
  launches_ += shape.launches;
}

void Tally::add_problem(const std::string& problem) {
  std::vector<std::string>& problems = checkpoint_.problems;
  if (std::ranges::find(problems, problem) == problems.end()) problems.push_back(problem);
}

spool::Kernel& Tally::record_of(const LoadedKernel& kernel) {
  const auto [position, is_new] =
      positions_.try_emplace({kernel.device, kernel.cubin, kernel.symbol}, checkpoint_.kernels.size());
  if (is_new) checkpoint_.kernels.push_back({kernel.device, kernel.cubin, kernel.symbol, kernel.resources});
  return checkpoint_.kernels[position->second];
}

}  // namespace lanescope::collector
