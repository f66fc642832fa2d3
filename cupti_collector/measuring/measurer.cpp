#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {
namespace {

// Eager patching is the safer kind, but costs about 70 ms a megabyte each time, and fails on a framework's modules.
constexpr std::size_t max_eager_bytes_at_once = std::size_t{4} << 20;
constexpr std::size_t max_eager_bytes_in_all = std::size_t{32} << 20;

constexpr Seconds patience_at_exit{10};
constexpr Seconds checkpoint_interval{1};
constexpr Seconds free_checkpoint_time{0.05};
constexpr double checkpoint_share_of_run = 0.05;

constexpr std::string_view gpu_busy = "launched during a stream capture, or while another kernel kept running";
constexpr std::string_view refused = "CUPTI could not measure on this device";
constexpr std::string_view conditional_graph = "in a graph with conditional nodes";
constexpr std::string_view sharing_graph = "in a graph whose kernels share device functions";
constexpr std::string_view faulted = "the counts were lost when a kernel faulted";
constexpr std::string_view still_running = "still running when its context or the program ended";

bool shares_functions_within(const Submission& submission) {
  std::map<const void*, const LoadedKernel*> first_of_module;
  return std::ranges::any_of(submission.launches, [&](const Launch& launch) {
    const LoadedKernel& kernel = *launch.kernel;
    return may_share_functions(kernel, *first_of_module.try_emplace(kernel.shared_module, &kernel).first->second);
  });
}

}  // namespace

Measurer::Measurer(Gpu& gpu, Tally& tally)
    : gpu_(gpu),
      tally_(tally),
      eager_allowance_bytes_(max_eager_bytes_in_all),
      started_(gpu.now()),
      last_checkpoint_(started_) {}

Measurer::Verdict Measurer::before_launch(const Submission& submission) {
  checkpoint_if_due(std::ranges::any_of(submission.launches, [](auto& launch) { return !launch.kernel->launched; }));
  if (const Verdict verdict = prepare_for(submission)) return verdict;
  for (const Launch& launch : submission.launches) {
    window_.announce(launch);
    if (patching_ == Patching::lazy) lazily_patched_.insert(launch.kernel);
  }
  return std::nullopt;
}

Measurer::Verdict Measurer::prepare_for(const Submission& submission) {
  if (cupti_refuses_) return refused;
  const auto conflicts = [&](const Launch& launch) { return window_.conflicts_with(launch); };
  if (is_patched_for(submission) && std::ranges::none_of(submission.launches, conflicts)) return std::nullopt;

  const bool would_crash = lazy_patch_would_crash(submission);
  // Lazy patching would wait without end too, so the endless wait adds no risk.
  const bool idle = wait_as_needed(gpu_.is_only_busy_stream(submission.stream)) ||
                    (would_crash && gpu_.wait_until_idle(Seconds::max()));
  // What cannot be kept apart now is sorted out when the window is settled.
  if (!idle) return patching_ == Patching::off ? Verdict(gpu_busy) : std::nullopt;

  flush();
  if (would_crash || (patching_ == Patching::eager && !is_patched_for(submission))) stop();
  return patching_ == Patching::off ? start(submission) : std::nullopt;
}

void Measurer::after_launch(const Submission& submission, Verdict verdict) {
  for (const Launch& launch : submission.launches) {
    launch.kernel->launched = true;
    if (verdict) {
      tally_.add_unmeasured(*launch.kernel, launch.shape(), *verdict);
    } else {
      window_.count(launch);
    }
  }
  unsaved_ = true;
}

void Measurer::after_synchronize() {
  if (unsaved_ && can_afford_checkpoint() && gpu_.wait_until_idle(Seconds::zero())) checkpoint();
}

// Patching a kernel waits for the context, and that would break the capture.
void Measurer::before_capture() {
  if (patching_ == Patching::off || !wait_as_needed(false)) return;
  flush();
  stop();
}

void Measurer::before_teardown() {
  if (unsaved_ && wait_as_needed(true)) checkpoint();
}

// Unlike a teardown, the exit would not have waited for running kernels.
void Measurer::before_exit() {
  if (unsaved_ && gpu_.wait_until_idle(patience_at_exit)) flush();
  window_.abandon(still_running, tally_);
  unsaved_ = false;
}

void Measurer::after_context_destroyed() { window_.abandon(still_running, tally_); }

bool Measurer::is_patched_for(const Submission& submission) const {
  if (submission.has_unknown_launches) return false;
  if (patching_ == Patching::lazy) {
    return std::ranges::all_of(submission.launches,
                               [&](auto& launch) { return lazily_patched_.contains(launch.kernel); });
  }
  // Up to CUPTI 13.0, eager patching misses modules that are loaded later.
  return patching_ == Patching::eager && eagerly_patched_bytes_ == gpu_.bytes_ever_loaded();
}

// A kernel dies with an illegal address if it is patched lazily after another that calls the same device function.
bool Measurer::lazy_patch_would_crash(const Submission& submission) const {
  if (patching_ != Patching::lazy) return false;
  return submission.has_unknown_launches || shares_functions_within(submission) ||
         std::ranges::any_of(submission.launches, [&](const Launch& launch) {
           return std::ranges::any_of(lazily_patched_, [&](const KernelPointer& patched) {
             return may_share_functions(*patched, *launch.kernel);
           });
         });
}

bool Measurer::can_afford_checkpoint() const {
  return spent_on_checkpoints_ < free_checkpoint_time + (gpu_.now() - started_) * checkpoint_share_of_run;
}

bool Measurer::wait_as_needed(bool only_own_stream_is_busy) {
  Seconds& patience = only_own_stream_is_busy ? patience_with_own_stream_ : patience_with_other_streams_;
  const Seconds before = gpu_.now();
  if (gpu_.wait_until_idle(patience)) return true;
  if (gpu_.now() - before >= patience) patience /= 4;
  return false;
}

// A kernel that faults takes all unflushed counts with it, and a first launch is the likeliest to.
void Measurer::checkpoint_if_due(bool first_launch) {
  if (!unsaved_) return;
  const Seconds now = gpu_.now();
  const bool due = first_launch || now - last_checkpoint_ > checkpoint_interval;
  if (!due || now < no_checkpoint_wait_before_ || !can_afford_checkpoint()) return;
  if (gpu_.wait_until_idle(patience_for_checkpoint_)) {
    checkpoint();
  } else if (gpu_.now() - now >= patience_for_checkpoint_) {
    patience_for_checkpoint_ *= 2;
    no_checkpoint_wait_before_ = gpu_.now() + 4 * patience_for_checkpoint_;
  }
}

Measurer::Verdict Measurer::start(const Submission& submission) {
  if (submission.has_unknown_launches) return conditional_graph;

  const std::size_t bytes = gpu_.bytes_ever_loaded();
  if (bytes <= std::min(max_eager_bytes_at_once, eager_allowance_bytes_)) {
    if (gpu_.enable(Patching::eager)) {
      patching_ = Patching::eager;
      eagerly_patched_bytes_ = bytes;
      eager_allowance_bytes_ -= bytes;
      return std::nullopt;
    }
    eager_allowance_bytes_ = 0;
  }

  if (shares_functions_within(submission)) return sharing_graph;
  cupti_refuses_ = !gpu_.enable(Patching::lazy);
  if (cupti_refuses_) return refused;
  patching_ = Patching::lazy;
  return std::nullopt;
}

void Measurer::stop() {
  if (patching_ != Patching::off) gpu_.disable();
  patching_ = Patching::off;
  lazily_patched_.clear();
}

void Measurer::flush() {
  if (window_.empty()) return;
  if (std::optional<Flushed> flushed = gpu_.flush()) {
    window_.settle(std::move(*flushed), tally_);
  } else {
    window_.abandon(faulted, tally_);
  }
}

void Measurer::checkpoint() {
  const Seconds before = gpu_.now();
  flush();
  gpu_.save_checkpoint();
  unsaved_ = false;
  last_checkpoint_ = gpu_.now();
  spent_on_checkpoints_ += last_checkpoint_ - before;
}

}  // namespace lanescope::collector
