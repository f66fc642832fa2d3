#pragma once

#include "cupti_collector/hooks/collector.hpp"

namespace lanescope::collector {

// One driver call, on its way in or out.
struct Call {
  Collector& collector;
  const CUpti_CallbackData& data;
  bool per_thread_stream;

  [[nodiscard]] bool entering() const { return data.callbackSite == CUPTI_API_ENTER; }
  [[nodiscard]] CUresult result() const { return *static_cast<const CUresult*>(data.functionReturnValue); }
  [[nodiscard]] bool succeeded() const { return !entering() && result() == CUDA_SUCCESS; }
  [[nodiscard]] bool changed_something() const { return succeeded() && data.context != nullptr; }
  // What travels from entry to exit, in CUPTI's slot for that. A thread_local would be gone in late destructors.
  template <typename Thing>
  void carry(std::unique_ptr<Thing> thing) const {
    *reinterpret_cast<Thing**>(data.correlationData) = thing.release();
  }
  template <typename Thing>
  [[nodiscard]] std::unique_ptr<Thing> carried() const {
    return std::unique_ptr<Thing>(*reinterpret_cast<Thing**>(data.correlationData));
  }
  [[nodiscard]] CUstream stream(CUstream given) const {
    return given == nullptr && per_thread_stream ? CU_STREAM_PER_THREAD : given;
  }
  template <typename Parameters>
  [[nodiscard]] const Parameters& parameters() const {
    return *static_cast<const Parameters*>(data.functionParams);
  }
};

using Handler = void (*)(const Call&);

}  // namespace lanescope::collector
