#include "cupti_collector/driver/cupti_apis.hpp"

#include "cupti_collector/driver/counter_lock.hpp"
#include "cupti_collector/driver/device.hpp"
#include "cupti_collector/driver/device_support.hpp"
#include "cupti_collector/driver/events.hpp"

namespace lanescope::collector {

bool CuptiSassMetrics::enable(Patching patching, const Idle& /*idle*/) {
  try {
    const auto [configured, is_new] = configured_.try_emplace(device_, device_);
    if (is_new) tally_.note_collected(uuid_of(device_), configured->second.collected());
    SassMetrics::enable(context_, patching);
    return true;
  } catch (const std::runtime_error& error) {
    if (patching == Patching::lazy)
      tally_.add_problem(why_unsupported(support_of(device_)).value_or(error.what()));  // lazy is the last resort
    return false;
  }
}

std::optional<Flushed> CuptiSassMetrics::flush(const Idle& /*idle*/) {
  const MadeCurrent current(context_);
  return configured_.at(device_).flush(context_);
}

bool CuptiCounters::start(const Idle& /*idle*/) {
  try {
    // For the rest of the process. Only a holder of an Idle uses it.
    static auto& locks = *new std::map<CUdevice, CounterLock>;
    if (!locks.try_emplace(device_, uuid_of(device_)).first->second.is_held())
      check(CUPTI_ERROR_HARDWARE_BUSY, "read hardware counters");
    if (!profiler_) profiler_.emplace(context_, device_);
    profiler_->start();
    if (const char* shortfall = profiler_->shortfall()) tally_.add_problem(shortfall);
    return true;
  } catch (const std::runtime_error& error) {
    tally_.add_problem(error.what());
    return false;
  }
}

Counters CuptiCounters::stop() {
  try {
    return profiler_->stop();
  } catch (const std::runtime_error& error) {
    tally_.add_problem(error.what());
    return {};
  }
}

void CuptiCounters::release(Gpu& gpu) {
  if (!profiler_) return;
  if (const Idle idle = gpu.wait_until_idle(Seconds(1))) {
    const MadeCurrent current(context_);
    profiler_->disable();
    profiler_.reset();
  }
}

}  // namespace lanescope::collector
