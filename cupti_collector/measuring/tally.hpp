#pragma once

#include <tuple>

#include "cupti_collector/measuring/launch.hpp"
#include "cupti_collector/spool/checkpoint.hpp"

namespace lanescope::collector {

// The sums of one process. Their size does not depend on the number of launches.
class Tally {
 public:
  void add_measured(const LoadedKernel& kernel, spool::ShapeCounts counts);
  void add_unmeasured(const LoadedKernel& kernel, const Shape& shape, std::string_view reason);
  void add_problem(const std::string& problem);
  void note_lost_counts() { lost_counts_ = true; }

  [[nodiscard]] bool lost_counts() const { return lost_counts_; }
  [[nodiscard]] std::uint64_t launches() const { return launches_; }
  spool::Checkpoint& checkpoint() { return checkpoint_; }

 private:
  spool::Kernel& record_of(const LoadedKernel& kernel);

  spool::Checkpoint checkpoint_;
  std::map<std::tuple<std::string, std::optional<std::uint32_t>, std::string>, std::size_t> positions_;
  std::uint64_t launches_ = 0;
  bool lost_counts_ = false;
};

}  // namespace lanescope::collector
