// The driver calls that only ask or mark. CUPTI's subscriber hears nothing of them.
#include <unistd.h>

#include <atomic>

#include "tests/stand_in/machine.hpp"

using namespace stand_in;
using Clock = std::chrono::steady_clock;

namespace {

thread_local std::array<CUcontext, 4> pushed{};
thread_local std::size_t depth = 0;

CUresult ready_at(const Clock::time_point& time) {
  const std::scoped_lock lock(mutex);
  return time <= Clock::now() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUstream_st& or_default(CUstream stream) { return stream != nullptr ? *stream : current->default_stream; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
CUresult cuDriverGetVersion(int* version) { return *version = 13000, CUDA_SUCCESS; }
CUresult cuMemGetInfo(std::size_t* /*free*/, std::size_t* /*total*/) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* /*mode*/) { return CUDA_SUCCESS; }

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice /*device*/) {
  // Tests that run side by side must not keep each other from sampling.
  *uuid = {};
  std::snprintf(uuid->bytes, sizeof uuid->bytes, "%d", getppid());
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice /*device*/) {
  const bool is_hopper =
      which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR && std::getenv("STAND_IN_IS_HOPPER") != nullptr;
  return *value = is_hopper ? 9 : 0, CUDA_SUCCESS;
}
CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  return std::snprintf(name, size, "Stand-in"), CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) { return *device = 0, CUDA_SUCCESS; }
CUresult cuCtxGetCurrent(CUcontext* context) { return *context = current, CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext context) {
  return pushed.at(depth++) = std::exchange(current, context), CUDA_SUCCESS;
}
CUresult cuCtxPopCurrent(CUcontext* /*context*/) { return current = pushed.at(--depth), CUDA_SUCCESS; }

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
  const int max_threads = function->module->is_copy ? 512 : 1024;
  return *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? max_threads : 0, CUDA_SUCCESS;
}
CUresult cuFuncSetAttribute(CUfunction /*function*/, CUfunction_attribute /*which*/, int /*value*/) {
  return CUDA_ERROR_INVALID_VALUE;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction /*function*/, int /*threads*/,
                                                     std::size_t /*shared_bytes*/) {
  return *blocks = 1, CUDA_SUCCESS;
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* /*bytes*/, CUmodule /*module*/, const char* /*name*/) {
  return *address = 1, CUDA_SUCCESS;
}
CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule /*module*/) { return *count = 0, CUDA_SUCCESS; }
CUresult cuModuleEnumerateFunctions(CUfunction* /*functions*/, unsigned /*count*/, CUmodule /*module*/) {
  return CUDA_SUCCESS;
}
CUresult cuFuncGetParamInfo(CUfunction /*function*/, std::size_t /*index*/, std::size_t* /*offset*/,
                            std::size_t* /*size*/) {
  return CUDA_ERROR_INVALID_VALUE;
}
CUresult cuFuncGetModule(CUmodule* module, CUfunction function) { return *module = function->module, CUDA_SUCCESS; }
CUresult cuFuncGetName(const char** name, CUfunction function) { return *name = function->name.c_str(), CUDA_SUCCESS; }
CUresult cuFuncIsLoaded(CUfunctionLoadingState* /*state*/, CUfunction /*function*/) { return CUDA_SUCCESS; }
CUresult cuFuncLoad(CUfunction /*function*/) { return CUDA_SUCCESS; }
CUresult cuKernelGetFunction(CUfunction* /*function*/, CUkernel /*kernel*/) { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  *function = &module->functions.try_emplace(name, name, module).first->second;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) { return *id = or_default(stream).id, CUDA_SUCCESS; }
CUresult cuStreamGetCtx(CUstream /*stream*/, CUcontext* context) { return *context = current, CUDA_SUCCESS; }
CUresult cuStreamQuery(CUstream stream) { return ready_at(or_default(stream).busy_until); }
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  *status = or_default(stream).capture != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) {
  const std::scoped_lock lock(mutex);
  *event = current->events.emplace_back(std::make_unique<CUevent_st>()).get();
  return CUDA_SUCCESS;
}
CUresult cuEventRecord(CUevent event, CUstream stream) {
  const std::scoped_lock lock(mutex);
  require(std::ranges::contains(current->events, event, &std::unique_ptr<CUevent_st>::get),
          "an event was recorded in another context");
  require(stream == nullptr || stream->context == current, "an event was recorded on another context's stream");
  event->time = std::max(Clock::now(), or_default(stream).busy_until);
  return CUDA_SUCCESS;
}
CUresult cuEventQuery(CUevent event) { return ready_at(event->time); }
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return ready_at(end->time);
}
CUresult cuEventDestroy(CUevent /*event*/) { return CUDA_SUCCESS; }
CUresult cuStreamWaitEvent(CUstream /*stream*/, CUevent /*event*/, unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuStreamWaitValue32(CUstream /*stream*/, CUdeviceptr /*address*/, cuuint32_t /*value*/, unsigned /*flags*/) {
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
