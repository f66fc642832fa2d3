#pragma once

#include <vector>

#include "cupti_collector/driver/imports.hpp"

namespace lanescope::collector {

// A teardown or the exit reaches a context from threads on which it is not current.
class MadeCurrent {
 public:
  explicit MadeCurrent(CUcontext context) : pushed_(api.cuCtxPushCurrent(context) == CUDA_SUCCESS) {}
  MadeCurrent(const MadeCurrent&) = delete;
  MadeCurrent& operator=(const MadeCurrent&) = delete;
  ~MadeCurrent() {
    if (pushed_) api.cuCtxPopCurrent(nullptr);
  }

 private:
  bool pushed_;
};

// In the default mode, a query would break a capture that runs anywhere in the process.
class RelaxedCaptureMode {
 public:
  RelaxedCaptureMode() { api.cuThreadExchangeStreamCaptureMode(&other_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;
  ~RelaxedCaptureMode() { api.cuThreadExchangeStreamCaptureMode(&other_); }

 private:
  CUstreamCaptureMode other_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// One context's events, which it frees when it ends.
class EventPool {
 public:
  CUevent record(CUstream stream) {
    CUevent event = nullptr;
    if (spare_.empty()) {
      api.cuEventCreate(&event, CU_EVENT_DEFAULT);
    } else {
      event = spare_.back();
      spare_.pop_back();
    }
    api.cuEventRecord(event, stream);
    return event;
  }

  void put_back(CUevent event) {
    if (event != nullptr) spare_.push_back(event);
  }

 private:
  std::vector<CUevent> spare_;
};

// After a fault too, as nothing runs then.
inline bool has_passed(CUevent event) { return api.cuEventQuery(event) != CUDA_ERROR_NOT_READY; }

}  // namespace lanescope::collector
