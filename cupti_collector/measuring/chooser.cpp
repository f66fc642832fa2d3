#include "cupti_collector/measuring/chooser.hpp"

namespace lanescope::collector {
namespace {

bool has_chosen_kernel(const Batch& batch) {
  return batch.any([](const Launch& launch) { return launch.kernel->chosen; });
}

}  // namespace

Chooser::Chooser(const spool::Selection& selection)
    : profiler_started(selection.from_start),
      selection_(selection),
      wanted_(selection.kernel),
      unwanted_(selection.skip_kernel) {}

bool Chooser::chooses(const std::string& symbol) const {
  return wanted_.matches(symbol) && (selection_.skip_kernel.empty() || !unwanted_.matches(symbol));
}

bool Chooser::may_choose_later(const Batch& batch) const { return has_chosen_kernel(batch) && !is_past_count(); }

Verdict Chooser::judge(const Batch& batch) {
  if (!has_chosen_kernel(batch)) return &reasons::other_name;
  if (!profiler_started) return &reasons::profiler_stopped;
  if (!selection_.nvtx_range.empty() && open_ranges <= 0) return &reasons::outside_range;
  if (is_past_count()) return &reasons::other_number;
  return seen_++ < selection_.launch_skip ? &reasons::other_number : nullptr;
}

bool Chooser::is_past_count() const {
  return selection_.launch_count && seen_ >= selection_.launch_skip &&
         seen_ - selection_.launch_skip >= *selection_.launch_count;
}

}  // namespace lanescope::collector
