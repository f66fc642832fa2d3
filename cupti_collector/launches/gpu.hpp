#pragma once

#include <mutex>

#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

using StreamId = std::uint64_t;

// What a launch runs.
enum class Code : std::uint8_t { plain, copy, patched };

struct Timing {
  BatchPointer batch;
  Seconds duration{};
  Code code = Code::patched;
  bool is_valid = true;  // not after a fault
};

// Proof that a context is idle. While it is held, no thread loads or unloads code either, so CUPTI may be called. Let
// go of it before waiting again.
using Idle = std::unique_lock<std::mutex>;

// One CUDA context, as far as all ways of measuring need it. No wait succeeds during a stream capture.
class Gpu {
 public:
  virtual ~Gpu() = default;

  virtual bool wait_for_stream(StreamId stream, Seconds patience) = 0;
  virtual Idle wait_until_idle(Seconds patience) = 0;
  // The timed batches that have finished since the last call.
  virtual std::vector<Timing> take_timings() = 0;
  [[nodiscard]] virtual bool has_several_streams() const = 0;
  [[nodiscard]] virtual Seconds now() const = 0;
};

}  // namespace lanescope::collector
