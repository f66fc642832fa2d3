#include "cupti_collector/sources/sass_metrics/patcher.hpp"

namespace lanescope::collector {
namespace {

// Eager patching is the safer kind, but costs about 70 ms a megabyte each time, and fails on a framework's modules.
constexpr std::size_t eager_bytes_by_preference = std::size_t{4} << 20;
constexpr std::size_t eager_bytes_by_need = std::size_t{32} << 20;

bool shares_functions_within(const Batch& batch) {
  std::map<const void*, const LoadedKernel*> first_of_module;
  return batch.any([&](const Launch& launch) {
    const LoadedKernel& kernel = *launch.kernel;
    return may_share_functions(kernel, *first_of_module.try_emplace(kernel.shared_module, &kernel).first->second);
  });
}

}  // namespace

bool Patcher::covers(const Batch& batch) const {
  if (batch.has_unknown_launches) return false;
  if (state_ == Patching::lazy) {
    return !batch.any([&](const Launch& launch) { return !lazily_patched_.contains(launch.kernel); });
  }
  // Up to CUPTI 13.0, eager patching misses modules that are loaded later.
  return state_ == Patching::eager && eager_bytes_now_ == api_.bytes_ever_loaded();
}

// A kernel dies with an illegal address if it is patched lazily after another that calls the same device function.
bool Patcher::would_crash(const Batch& batch) const {
  if (state_ != Patching::lazy) return false;
  return batch.has_unknown_launches || shares_functions_within(batch) || batch.any([&](const Launch& launch) {
    return std::ranges::any_of(lazily_patched_,
                               [&](const KernelPointer& other) { return may_share_functions(*other, *launch.kernel); });
  });
}

Verdict Patcher::start(const Batch& batch, bool may_wait, const Idle& idle) {
  Verdict not_lazily = shares_functions_within(batch) ? &reasons::sharing_graph : nullptr;
  if (may_wait) not_lazily = &reasons::may_wait;

  const std::size_t bytes = api_.bytes_ever_loaded();
  const std::size_t limit = not_lazily != nullptr ? eager_bytes_by_need : eager_bytes_by_preference;
  if (!eager_fails_ && eager_bytes_in_all_ + bytes <= limit) {
    eager_fails_ = !api_.enable(Patching::eager, idle);
    if (!eager_fails_) {
      state_ = Patching::eager;
      eager_bytes_now_ = bytes;
      eager_bytes_in_all_ += bytes;
      return nullptr;
    }
  }
  if (not_lazily != nullptr) return not_lazily;
  refused_ = !api_.enable(Patching::lazy, idle);
  if (refused_) return &reasons::refused;
  state_ = Patching::lazy;
  return nullptr;
}

void Patcher::stop(const Idle& idle) {
  if (state_ != Patching::off) api_.disable(idle);
  state_ = Patching::off;
  lazily_patched_.clear();
}

void Patcher::note_submitted(const Batch& batch) {
  if (state_ != Patching::lazy) return;
  for (const Launch& launch : batch.launches) lazily_patched_.insert(launch.kernel);
}

}  // namespace lanescope::collector
