#include "cupti_collector/driver/gate.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/driver/signals.hpp"

namespace lanescope::collector {

void Gate::prepare() {
  constexpr std::size_t page_bytes = 4096;
  if (const char* blocks = std::getenv("CUDA_LAUNCH_BLOCKING"); blocks != nullptr && *blocks == '1') return;
  // It is never unmapped: a context may share its memory with another that lives longer.
  void* page = mmap(nullptr, page_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;
  const RelaxedCaptureMode relaxed;
  if (api.cuMemHostRegister(page, page_bytes, CU_MEMHOSTREGISTER_DEVICEMAP) != CUDA_SUCCESS ||
      api.cuMemHostGetDevicePointer(&address_, page, 0) != CUDA_SUCCESS)
    return;
  opened_ = new (page) std::atomic<Ticket>(0);
  const BlockedSignals blocked;
  watchdog_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

std::optional<Gate::Ticket> Gate::close(CUstream stream) {
  if (!watchdog_.joinable()) return std::nullopt;
  const Ticket ticket = ++closed_;
  const bool is_held = api.cuStreamWaitValue32(stream, address_, ticket, CU_STREAM_WAIT_VALUE_GEQ) == CUDA_SUCCESS;
  return is_held ? std::optional(ticket) : std::nullopt;
}

Seconds Gate::open(Ticket ticket) {
  if (open_up_to(ticket)) return {};
  // Another thread's later ticket may have opened it, which costs only some microseconds of accuracy.
  const Seconds late = Clock::now() - forced_at_.load();
  return forced_up_to_ >= ticket ? late : Seconds();
}

bool Gate::open_up_to(Ticket ticket) {
  for (Ticket before = *opened_; before < ticket;) {
    if (opened_->compare_exchange_weak(before, ticket)) return true;
  }
  return false;
}

// A launch call may wait for its own stream, as when it enlarges the stack. So no gate stays closed for long, and this
// thread makes no driver call that could be kept waiting too.
void Gate::watch(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const Ticket ticket = closed_;
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
    if (*opened_ >= ticket) continue;
    forced_at_ = Clock::now();
    forced_up_to_ = ticket;
    open_up_to(ticket);
  }
}

}  // namespace lanescope::collector
