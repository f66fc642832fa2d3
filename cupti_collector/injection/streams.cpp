#include "cupti_collector/injection/streams.hpp"

namespace lanescope::collector {

std::uint64_t Streams::id_of(CUstream stream) {
  unsigned long long id = 0;
  api.cuStreamGetId(stream, &id);
  return id;
}

void Streams::mark(CUstream stream) {
  CUevent& event = busy_[id_of(stream)];
  if (event == nullptr && !spare_.empty()) {
    event = spare_.back();
    spare_.pop_back();
  } else if (event == nullptr) {
    api.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
  }
  api.cuEventRecord(event, stream);
}

bool Streams::all_finished() {
  // In the default mode a query would break a capture that runs anywhere in the process.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  api.cuThreadExchangeStreamCaptureMode(&mode);
  std::erase_if(busy_, [&](const auto& stream) {
    if (api.cuEventQuery(stream.second) == CUDA_ERROR_NOT_READY) return false;
    spare_.push_back(stream.second);
    return true;
  });
  api.cuThreadExchangeStreamCaptureMode(&mode);
  return busy_.empty();
}

}  // namespace lanescope::collector
