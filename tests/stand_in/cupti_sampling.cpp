// CUPTI's PC sampling. Each launch gives a thousand samples, all on its first instruction.
#include <cupti_pcsampling.h>

#include <cstring>
#include <set>

#include "tests/stand_in/machine.hpp"

using namespace stand_in;

namespace {

CUptiResult set_sampling(CUcontext context, bool is_on) {
  const std::scoped_lock lock(mutex);
  require_idle(context);
  context->is_sampling = is_on;
  return CUPTI_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiRegisterComputeCrcCallback(CUpti_ComputeCrcCallbackFunc name) {
  return name_cubin = name, CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerGetCounterAvailability(CUpti_Profiler_GetCounterAvailability_Params* /*unused*/) {
  return std::getenv("STAND_IN_REFUSES") != nullptr ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingEnable(CUpti_PCSamplingEnableParams* request) {
  require(std::getenv("STAND_IN_REFUSES") == nullptr, "sampling was started without the counters");
  return set_sampling(request->ctx, false);
}
CUptiResult cuptiPCSamplingDisable(CUpti_PCSamplingDisableParams* request) { return set_sampling(request->ctx, false); }
CUptiResult cuptiPCSamplingStart(CUpti_PCSamplingStartParams* request) { return set_sampling(request->ctx, true); }
CUptiResult cuptiPCSamplingStop(CUpti_PCSamplingStopParams* request) { return set_sampling(request->ctx, false); }
CUptiResult cuptiPCSamplingSetConfigurationAttribute(CUpti_PCSamplingConfigurationInfoParams* /*unused*/) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetNumStallReasons(CUpti_PCSamplingGetNumStallReasonsParams* query) {
  return *query->numStallReasons = 1, CUPTI_SUCCESS;
}
CUptiResult cuptiPCSamplingGetStallReasons(CUpti_PCSamplingGetStallReasonsParams* query) {
  query->stallReasonIndex[0] = 0;
  std::snprintf(query->stallReasons[0], CUPTI_STALL_REASON_STRING_SIZE, "smsp__pcsamp_warps_issue_stalled_wait");
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetData(CUpti_PCSamplingGetDataParams* request) {
  static auto& names = *new std::set<std::string>;  // which CUPTI keeps for good
  const std::scoped_lock lock(mutex);
  auto& data = *static_cast<CUpti_PCSamplingData*>(request->pcSamplingData);
  data.totalNumPcs = 0;
  for (const auto& [function, samples] : std::exchange(request->ctx->samples, {})) {
    CUpti_PCSamplingPCData& place = data.pPcData[data.totalNumPcs++];
    place.cubinCrc = function.first;
    place.functionName = const_cast<char*>(names.insert(function.second).first->c_str());
    place.stallReasonCount = 1;
    place.stallReason[0] = {0, samples};
  }
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
