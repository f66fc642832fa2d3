#pragma once

#include "cupti_collector/saving/tally.hpp"
#include "cupti_collector/sources/sass_metrics/sass_metrics_api.hpp"

namespace lanescope::collector {

// The launches since the last flush. CUPTI sums counts by function name and cubin only, so it is this list that says
// which kernel and block shape they belong to.
class UnflushedLaunches {
 public:
  // Whether this launch's counts could not be told from those of a launch that is in the list.
  [[nodiscard]] bool conflicts_with(const Launch& launch) const;
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  // A launch is announced before the driver sees it, so that other threads notice a conflict, and counted once the
  // driver has taken it.
  void announce(const Launch& launch, Verdict left_out);
  void count(const Launch& launch, Tally& tally);

  // Both empty the list. This one returns whether CUPTI has missed a kernel for the first time.
  bool settle(Flushed flushed, Tally& tally);
  void abandon(const Reason& reason, Tally& tally);

 private:
  struct Entry {
    KernelPointer kernel;
    LaunchGroup launches;
    int size_class = 0;  // of the first
    Verdict left_out = nullptr;
  };

  Entry& entry_for(const Launch& launch, Verdict left_out = nullptr);

  std::vector<Entry> entries_;
};

}  // namespace lanescope::collector
