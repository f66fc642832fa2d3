#pragma once

#include <atomic>
#include <map>

#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/launches/gpu.hpp"

namespace lanescope::collector {

// Knows, without waiting, whether a context's work has finished. Any thread may use it.
class Streams {
 public:
  static StreamId id_of(CUstream stream);

  void note_work(CUstream stream, StreamId id);
  void before_destroy(CUstream stream, CUcontext own);
  // Without a stream, all work. The context is current.
  bool has_finished(std::optional<StreamId> stream);

  std::atomic<bool> several = false;  // the program has more than the default stream

 private:
  // A stream that is destroyed or belongs to another thread cannot be asked, so an event stands behind its work. The
  // others get none: it would slow the launches that are not measured.
  struct Busy {
    CUstream stream = nullptr;
    CUevent event = nullptr;
  };

  void mark(Busy& busy);

  std::mutex mutex_;
  std::map<StreamId, Busy> busy_;
  EventPool events_;
};

}  // namespace lanescope::collector
