#pragma once

#include <tuple>

#include "cupti_collector/measuring/launch.hpp"
#include "cupti_collector/measuring/reasons.hpp"
#include "cupti_collector/spool/checkpoint.hpp"

namespace lanescope::collector {

// The sums of one process. Their size does not depend on the number of launches.
class Tally {
 public:
  void add_measured(const LoadedKernel& kernel, spool::ShapeCounts counts);
  void add_unmeasured(const LoadedKernel& kernel, const Shape& shape, const Reason& reason);
  void add_problem(const std::string& problem);
  void note_lost_counts() { lost_counts_ = true; }
  spool::MeasuredDevice& device(const std::string& uuid) { return checkpoint_.devices[uuid]; }

  [[nodiscard]] bool lost_counts() const { return lost_counts_; }
  [[nodiscard]] const spool::Progress& progress() const { return progress_; }
  spool::Checkpoint& checkpoint();

 private:
  // A sample stands for the launches that were passed over before it, and the last one for those after it too. So a
  // kernel's first launch, which is often not typical, stands only for itself.
  struct Record {
    std::size_t position = 0;  // in the checkpoint
    std::uint64_t passed_over = 0;
    spool::ShapeCounts last_sample;
    spool::CountsByFunction extrapolated;  // up to that sample
  };
  using Key = std::tuple<std::optional<CubinId>, std::string, std::string>;  // cubin, device, symbol

  Record& record_of(const LoadedKernel& kernel);

  spool::Checkpoint checkpoint_;
  std::map<Key, Record, std::less<>> records_;
  spool::Progress progress_;
  bool lost_counts_ = false;
};

}  // namespace lanescope::collector
