#include "cupti_collector/choosing/chooser.hpp"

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

bool Chooser::may_choose_later(const Batch& batch) const { return has_chosen_kernel(batch) && !is_past_count(seen_); }

Verdict Chooser::judge(const Batch& batch) {
  if (!has_chosen_kernel(batch)) return &reasons::other_name;
  if (!profiler_started) return &reasons::profiler_stopped;
  if (!selection_.nvtx_range.empty() && open_ranges <= 0) return &reasons::outside_range;
  const std::uint64_t number = seen_++;
  return number < selection_.launch_skip || is_past_count(number) ? &reasons::other_number : nullptr;
}

bool Chooser::is_past_count(std::uint64_t number) const {
  return selection_.launch_count && number >= selection_.launch_skip &&
         number - selection_.launch_skip >= *selection_.launch_count;
}

}  // namespace lanescope::collector
