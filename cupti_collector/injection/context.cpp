#include "cupti_collector/injection/context.hpp"

#include <thread>
#include <utility>

#include "cupti_collector/injection/device.hpp"

namespace lanescope::collector {
namespace {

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

CUfunction loaded_function(CUfunction handle) {
  CUfunction function = handle;
  CUfunctionLoadingState state{};
  if (api.cuFuncIsLoaded(&state, handle) != CUDA_SUCCESS &&
      api.cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(handle)) != CUDA_SUCCESS) {
    return nullptr;
  }
  api.cuFuncLoad(function);
  return function;
}

}  // namespace

Context::Context(CUcontext handle, Process& process)
    : measurer(*this, process.policy, process.tally), handle_(handle), process_(process) {
  api.cuCtxGetDevice(&device_);
  uuid_ = uuid_of(device_);
  process.tally.device(uuid_).device = describe_device(device_);
}

KernelPointer Context::kernel(CUfunction handle) {
  forget_unloaded_kernels();
  if (const auto known = kernels_.find(handle); known != kernels_.end()) return known->second.kernel;

  // Loading waits for running kernels, just as it would inside the launch, and these may need other threads to go on.
  ++process_.code_changes;
  process_.mutex.unlock();
  CUfunction function = loaded_function(handle);
  process_.mutex.lock();
  --process_.code_changes;

  const char* symbol = nullptr;
  if (function == nullptr || api.cuFuncGetName(&symbol, function) != CUDA_SUCCESS) return nullptr;
  KnownKernel& known = kernels_[function];
  if (known.kernel == nullptr) {
    const Modules::KernelTraits traits = process_.modules.traits_of(symbol);
    CUmodule module = nullptr;
    if (traits.may_share_functions) api.cuFuncGetModule(&module, function);
    known = {std::make_shared<LoadedKernel>(LoadedKernel{uuid_, symbol, resources_of(function), module, traits.waiting,
                                                         process_.policy.chooser.chooses(symbol)}),
             traits.unloads};
  }
  return (kernels_[handle] = known).kernel;
}

// The driver may give their handles to other kernels.
void Context::forget_unloaded_kernels() {
  if (const std::uint64_t unloads = process_.modules.unloads(); std::exchange(unloads_seen_, unloads) == unloads)
    return;
  std::erase_if(kernels_, [&](const auto& entry) {
    return process_.modules.traits_of(entry.second.kernel->symbol).unloads != entry.second.unloads;
  });
}

bool Context::loses_graphs_that_run_unpatched() const { return api.cupti_version < cupti_13_1; }

bool Context::is_capturing(CUstream stream) const {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return captures > 0 &&
         (api.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE);
}

bool Context::wait_for(std::optional<StreamId> stream, Seconds patience) {
  const MadeCurrent current(handle_);
  constexpr Seconds longest_nap{0.001};
  const Seconds start = now();
  while (captures == 0) {
    if ((stream || calls_in_progress + process_.code_changes == 0) && streams.has_finished(stream)) return true;
    const Seconds waited = now() - start;
    if (waited >= patience) break;
    process_.mutex.unlock();
    // Most kernels end sooner than the shortest sleep.
    if (waited < longest_nap) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min(waited / 16, longest_nap));
    }
    process_.mutex.lock();
  }
  return false;
}

bool Context::enable(Patching patching) {
  try {
    const SassMetrics& sass_metrics = process_.sass_metrics.try_emplace(device_, device_).first->second;
    process_.tally.device(uuid_).metrics = sass_metrics.collected();
    SassMetrics::enable(handle_, patching);
    return true;
  } catch (const std::runtime_error& error) {
    if (patching == Patching::lazy) process_.tally.add_problem(error.what());  // lazy is the last resort
    return false;
  }
}

void Context::disable() { SassMetrics::disable(handle_); }

std::optional<Flushed> Context::flush() {
  const MadeCurrent current(handle_);
  return process_.sass_metrics.at(device_).flush(handle_);
}

bool Context::start_counters() {
  try {
    if (!range_profiler_) range_profiler_.emplace(handle_, device_);
    range_profiler_->start();
    if (range_profiler_->had_no_room_to_replay()) {
      process_.tally.add_problem(
          "Global bank conflicts and constant misses need a replay, for which no more than a third of the GPU's memory "
          "may be in use.");
    }
    return true;
  } catch (const std::runtime_error& error) {
    process_.tally.add_problem(error.what());
    return false;
  }
}

void Context::release_counters() {
  if (!range_profiler_ || !wait_for(std::nullopt, Seconds(1))) return;
  const MadeCurrent current(handle_);
  range_profiler_->disable();
  range_profiler_.reset();
}

Counters Context::stop_counters() {
  try {
    return range_profiler_->stop();
  } catch (const std::runtime_error& error) {
    process_.tally.add_problem(error.what());
    return {};
  }
}

}  // namespace lanescope::collector
