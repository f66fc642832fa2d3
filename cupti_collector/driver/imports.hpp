// The driver and CUPTI are loaded at run time, so that one build serves CUDA 12 and 13, a program's own CUPTI is
// shared, and a missing library gets a message of ours.
#pragma once

#include <cupti.h>
#include <cupti_pcsampling.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>

#include <cstdint>
#include <stdexcept>

#if __has_include(<cupti_range_profiler.h>)
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#define LANESCOPE_HAS_RANGE_PROFILER
#endif

// clang-format off
// NOLINTBEGIN(readability-identifier-naming): the members of Imports have NVIDIA's names
#define LANESCOPE_DRIVER_FUNCTIONS(X) \
  X(cuCtxGetDevice) X(cuCtxPopCurrent) X(cuCtxPushCurrent) X(cuDeviceGetAttribute) X(cuDeviceGetName) \
  X(cuDeviceGetUuid) X(cuDriverGetVersion) X(cuEventCreate) X(cuEventQuery) X(cuEventRecord) X(cuFuncGetAttribute) X(cuFuncGetModule) \
  X(cuFuncGetName) X(cuFuncIsLoaded) X(cuFuncLoad) X(cuGraphChildGraphNodeGetGraph) X(cuGraphGetNodes) \
  X(cuGraphKernelNodeGetParams) X(cuGraphNodeGetType) X(cuKernelGetFunction) X(cuStreamGetId) X(cuStreamIsCapturing) \
  X(cuMemGetInfo) X(cuModuleGetFunction) X(cuStreamGetCtx) X(cuStreamQuery) X(cuThreadExchangeStreamCaptureMode) \
  X(cuFuncSetAttribute) X(cuMemAlloc) X(cuMemcpyDtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemsetD8Async) \
  X(cuModuleEnumerateFunctions) X(cuModuleGetFunctionCount) X(cuModuleGetGlobal) X(cuModuleLoadData) X(cuModuleUnload) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuStreamCreate) X(cuStreamSynchronize) \
  X(cuFuncGetParamInfo) X(cuMemHostGetDevicePointer) X(cuMemHostRegister) X(cuStreamWaitEvent) X(cuStreamWaitValue32) \
  X(cuEventDestroy) X(cuGraphClone) X(cuGraphDestroy) X(cuGraphEventRecordNodeSetEvent) X(cuGraphEventWaitNodeSetEvent) \
  X(cuGraphExecDestroy) X(cuGraphExecGetFlags) X(cuGraphExecUpdate) X(cuGraphHostNodeSetParams) \
  X(cuGraphInstantiateWithFlags) X(cuGraphKernelNodeGetAttribute) X(cuGraphKernelNodeSetParams) \
  X(cuGraphMemcpyNodeSetParams) X(cuGraphMemsetNodeSetParams) X(cuGraphNodeFindInClone) X(cuGraphNodeSetEnabled) \
  X(cuGraphNodeSetParams) X(cuGraphAddMemcpyNode) X(cuCtxGetCurrent)

#define LANESCOPE_CUPTI_FUNCTIONS(X) \
  X(cuptiDeviceGetChipName) X(cuptiEnableCallback) X(cuptiGetCallbackName) X(cuptiGetCallbackState) \
  X(cuptiGetResultString) X(cuptiGetVersion) X(cuptiProfilerInitialize) X(cuptiSassMetricsDisable) \
  X(cuptiSassMetricsEnable) X(cuptiSassMetricsFlushData) X(cuptiSassMetricsGetDataProperties) \
  X(cuptiSassMetricsGetProperties) X(cuptiSassMetricsSetConfig) X(cuptiProfilerDeviceSupported) X(cuptiSubscribe) \
  X(cuptiPCSamplingDisable) X(cuptiPCSamplingEnable) X(cuptiPCSamplingGetData) X(cuptiPCSamplingGetNumStallReasons) \
  X(cuptiPCSamplingGetStallReasons) X(cuptiPCSamplingSetConfigurationAttribute) X(cuptiPCSamplingStart) \
  X(cuptiPCSamplingStop) X(cuptiRegisterComputeCrcCallback) X(cuptiProfilerGetCounterAvailability)

#ifdef LANESCOPE_HAS_RANGE_PROFILER
#define LANESCOPE_RANGE_PROFILER_FUNCTIONS(X) \
  X(cuptiProfilerHostConfigAddMetrics) X(cuptiProfilerHostEvaluateToGpuValues) \
  X(cuptiProfilerHostGetBaseMetrics) X(cuptiProfilerHostGetConfigImage) X(cuptiProfilerHostGetConfigImageSize) \
  X(cuptiProfilerHostInitialize) X(cuptiRangeProfilerCounterDataImageInitialize) X(cuptiRangeProfilerDecodeData) \
  X(cuptiRangeProfilerDisable) X(cuptiRangeProfilerEnable) X(cuptiRangeProfilerGetCounterDataInfo) \
  X(cuptiRangeProfilerGetCounterDataSize) X(cuptiRangeProfilerSetConfig) X(cuptiRangeProfilerStart) \
  X(cuptiRangeProfilerStop) X(cuptiRangeProfilerPushRange) X(cuptiRangeProfilerPopRange)
#else
#define LANESCOPE_RANGE_PROFILER_FUNCTIONS(X)
#endif
// NOLINTEND(readability-identifier-naming)
// clang-format on

// Later headers add fields to CUPTI's parameter blocks, and an earlier CUPTI refuses a size that it does not know. So
// where a block has grown, we give the size that it had in 12.6.
#define LANESCOPE_SIZE_UP_TO(type, last_field) CUPTI_PROFILER_STRUCT_SIZE(type, last_field)

namespace lanescope::collector {

constexpr std::uint32_t cupti_13_0 = 130000;
constexpr std::uint32_t cupti_13_1 = 130100;

struct Imports {
#define LANESCOPE_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  LANESCOPE_DRIVER_FUNCTIONS(LANESCOPE_DECLARE)
  LANESCOPE_CUPTI_FUNCTIONS(LANESCOPE_DECLARE)
  LANESCOPE_RANGE_PROFILER_FUNCTIONS(LANESCOPE_DECLARE)
#undef LANESCOPE_DECLARE
  // By its old name: CUDA 13's headers rename it to one that the drivers for 12.4 lack.
  CUresult (*event_elapsed_time)(float* milliseconds, CUevent start, CUevent end) = nullptr;
  // The variants that know the kinds of edges. CUDA 13's headers give them the plain names, and CUDA 12's do not.
  CUresult (*dependencies_of)(CUgraphNode, CUgraphNode*, CUgraphEdgeData*, std::size_t*) = nullptr;
  CUresult (*add_dependencies)(CUgraph, const CUgraphNode*, const CUgraphNode*, const CUgraphEdgeData*,
                               std::size_t) = nullptr;
  void* cupti = nullptr;
  std::uint32_t cupti_version = 0;
  bool cupti_is_the_programs = false;
};

inline Imports api;

// Fills `api`. Throws std::runtime_error with cause and remedy.
void load_imports();
void load_range_profiler();
// Returns the name of its chip. Throws likewise.
const char* start_profiler_on(CUdevice device);

// CUPTI 12 crashes at the exit if it was finalized while patching was enabled, unless it has been started again.
void restart_finalized_cupti();

// Throws likewise, unless the result is a success.
void check(CUptiResult result, const char* action);

}  // namespace lanescope::collector
