// The parts of CUPTI that the collector imports.
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <set>

#include "core/model/metrics.hpp"
#include "tests/stand_in/machine.hpp"

namespace stand_in {
namespace {

constexpr std::array counted{lanescope::Metric::warp_instructions, lanescope::Metric::thread_instructions,
                             lanescope::Metric::predicated_on};

// These are set before the program starts a thread.
pid_t subscribing_process = 0;
CUpti_CallbackFunc subscriber = nullptr;
auto& enabled = *new std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>>;  // outlives all exit handlers

}  // namespace

void require_idle(CUcontext context) {
  require(getpid() == subscribing_process, "CUPTI was called in a forked child");
  require(captures == 0, "CUPTI was called during a stream capture");
  require(code_changes == 0, "CUPTI was called while code was being loaded or unloaded");
  require(context->launches_in_progress == 0, "CUPTI was called during a launch");
  require(context->busy_until <= std::chrono::steady_clock::now(), "CUPTI was called while a kernel ran");
}

void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (enabled.contains({domain, id})) subscriber(nullptr, domain, id, data);
}

}  // namespace stand_in

using namespace stand_in;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiGetVersion(std::uint32_t* version) {
  return *version = std::getenv("STAND_IN_IS_OLD") != nullptr ? 22 : 130000, CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) { return *text = "error", CUPTI_SUCCESS; }
CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params* /*unused*/) { return CUPTI_SUCCESS; }
CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* chip) {
  return chip->pChipName = "GH100", CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerDeviceSupported(CUpti_Profiler_DeviceSupported_Params* /*unused*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback, void* /*user_data*/) {
  subscribing_process = getpid();
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t /*on*/, CUpti_SubscriberHandle /*handle*/, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  enabled.emplace(domain, id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackState(std::uint32_t* on, CUpti_SubscriberHandle /*handle*/, CUpti_CallbackDomain domain,
                                  CUpti_CallbackId id) {
  *on = enabled.contains({domain, id}) ? 1 : 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, std::uint32_t id, const char** name) {
#define NAMED(call)                       \
  {                                       \
    CUPTI_DRIVER_TRACE_CBID_##call, #call \
  }
  const std::map<std::uint32_t, const char*> names{NAMED(cuCtxDestroy_v2),
                                                   NAMED(cuCtxSynchronize),
                                                   NAMED(cuGraphExecDestroy),
                                                   NAMED(cuGraphInstantiateWithFlags),
                                                   NAMED(cuGraphLaunch),
                                                   NAMED(cuLaunchKernel),
                                                   NAMED(cuModuleLoad),
                                                   NAMED(cuModuleUnload),
                                                   NAMED(cuStreamBeginCapture_v2),
                                                   NAMED(cuStreamCreate),
                                                   NAMED(cuStreamDestroy_v2),
                                                   NAMED(cuStreamEndCapture)};
#undef NAMED
  if (!names.contains(id)) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = names.at(id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsGetProperties(CUpti_SassMetrics_GetProperties_Params* query) {
  for (std::size_t id = 0; id < counted.size(); ++id) {
    if (lanescope::metrics.at(std::to_underlying(counted[id])).cupti == query->pMetricName)
      return query->metric.metricId = id, CUPTI_SUCCESS;
  }
  return CUPTI_ERROR_INVALID_METRIC_NAME;
}

CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params* /*unused*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params* request) {
  const std::scoped_lock lock(mutex);
  require_idle(request->ctx);
  if (std::getenv("STAND_IN_REFUSES") != nullptr) return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
  require(!std::exchange(request->ctx->is_patching, true), "SASS metrics were enabled twice");
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsDisable(CUpti_SassMetricsDisable_Params* request) {
  const std::scoped_lock lock(mutex);
  require_idle(request->ctx);
  require(request->ctx->unflushed_threads.empty(), "counts were dropped");
  request->ctx->is_patching = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params* size) {
  const std::scoped_lock lock(mutex);
  require_idle(size->ctx);
  size->numOfPatchedInstructionRecords = size->ctx->unflushed_threads.size() * counted.size();
  size->numOfInstances = 1;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params* request) {
  const std::scoped_lock lock(mutex);
  require_idle(request->ctx);
  CUpti_SassMetrics_Data* record = request->pMetricsData;
  for (const auto& [name, threads] : std::exchange(request->ctx->unflushed_threads, {})) {
    for (std::size_t id = 0; id < counted.size(); ++id, ++record) {
      record->functionName = strdup(name.c_str());  // the caller frees it
      *record->pInstanceValues = {id, counted[id] == lanescope::Metric::warp_instructions ? threads / 32 : threads};
    }
  }
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
