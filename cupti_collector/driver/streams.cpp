#include "cupti_collector/driver/streams.hpp"

namespace lanescope::collector {

StreamId Streams::id_of(CUstream stream) {
  unsigned long long id = 0;
  api.cuStreamGetId(stream, &id);
  return id;
}

void Streams::note_work(CUstream stream, StreamId id) {
  const std::scoped_lock lock(mutex_);
  Busy& busy = busy_[id];
  busy.stream = stream;
  if (stream != CU_STREAM_PER_THREAD) return;
  several = true;
  mark(busy);
}

void Streams::before_destroy(CUstream stream, CUcontext own) {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, busy] : busy_) {
    if (busy.stream != stream || busy.event != nullptr) continue;
    const MadeCurrent current(own);  // any thread may destroy a stream, whichever context it has
    mark(busy);
  }
}

void Streams::mark(Busy& busy) {
  constexpr std::size_t many_streams = 256;
  events_.put_back(busy.event);
  busy.event = events_.record(busy.stream);
  if (busy_.size() < many_streams) return;
  // Else a program that makes a stream for each launch would fill the memory.
  const RelaxedCaptureMode relaxed;
  for (auto other = busy_.begin(); other != busy_.end();) {
    const bool over = &other->second != &busy && other->second.event != nullptr && has_passed(other->second.event);
    if (over) events_.put_back(other->second.event);
    other = over ? busy_.erase(other) : std::next(other);
  }
}

bool Streams::has_finished(std::optional<StreamId> stream) {
  const std::scoped_lock lock(mutex_);
  const RelaxedCaptureMode relaxed;
  std::erase_if(busy_, [&](const auto& entry) {
    const auto [handle, event] = entry.second;
    if (event != nullptr ? !has_passed(event) : api.cuStreamQuery(handle) == CUDA_ERROR_NOT_READY) return false;
    events_.put_back(event);
    return true;
  });
  return stream ? !busy_.contains(*stream) : busy_.empty();
}

}  // namespace lanescope::collector
