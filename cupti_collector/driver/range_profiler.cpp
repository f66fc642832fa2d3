#include "cupti_collector/driver/range_profiler.hpp"

#include <cmath>
#include <set>

#include "cupti_collector/driver/device_support.hpp"

namespace lanescope::collector {

#ifdef LANESCOPE_HAS_RANGE_PROFILER

// Each of CUPTI's parameter blocks starts with its size and a private pointer.
#define LANESCOPE_PARAMETERS(type, name, ...) \
  type name { type##_STRUCT_SIZE, nullptr, __VA_ARGS__ }

namespace {

struct WantedMetric {
  const char* stored;
  std::string_view cupti;
  bool needs_replay = false;
  bool needs_kernel_range = false;  // a range of our own also holds the time that it takes to launch
};

// Each is taken if the chip has it. From Hopper on, "gds" stands for global and distributed shared memory.
constexpr std::array<WantedMetric, 9> wanted_metrics{{
    {counter::nanoseconds, "gpu__time_duration.sum", false, true},
    {counter::issued, "smsp__inst_issued.sum"},
    {counter::executed, "smsp__inst_executed.sum"},
    {counter::active_cycles, "sm__cycles_active.sum"},
    {counter::resident_warp_cycles, "sm__warps_active.sum"},
    {counter::shared_bank_conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
    {counter::global_bank_conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_global.sum", true},
    {counter::global_bank_conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_gds.sum", true},
    {counter::constant_misses, "smsp__imc_requests_lookup_miss.sum", true},
}};

std::vector<std::uint8_t> required_counters(CUcontext context) {
  auto image = available_counters(context);
  check(image.error_or(CUPTI_SUCCESS), "read hardware counters");
  return std::move(*image);
}

// For a replay CUPTI copies all memory that is in use. If the copy has to go to the host, one launch takes minutes.
bool has_room_to_replay() {
  std::size_t free = 0;
  std::size_t total = 0;
  return api.cuMemGetInfo(&free, &total) == CUDA_SUCCESS && total - free < total / 3;
}

// A CUPTI that is newer than the driver, or of an earlier major version, fails to make a range of each kernel.
bool cupti_fits_the_driver() {
  int driver = 0;
  api.cuDriverGetVersion(&driver);
  if (api.cupti_version < cupti_13_0) return driver < 13000;
  return api.cupti_version / 100 <= static_cast<unsigned>(driver) / 10 &&
         api.cupti_version / 10000 == static_cast<unsigned>(driver) / 1000;
}

}  // namespace

RangeProfiler::RangeProfiler(CUcontext context, CUdevice device)
    : has_kernel_ranges_(cupti_fits_the_driver()),
      one_pass_(make_plan(context, device, false)),
      replayed_(make_plan(context, device, true)) {
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_Enable_Params, enable, context);
  check(api.cuptiRangeProfilerEnable(&enable), "read hardware counters");
  profiler_ = enable.pRangeProfilerObject;
}

RangeProfiler::Plan RangeProfiler::make_plan(CUcontext context, CUdevice device, bool may_replay) const {
  constexpr const char* action = "plan this GPU's hardware counters";
  load_range_profiler();
  const char* chip = start_profiler_on(device);
  const std::vector<std::uint8_t> available = required_counters(context);
  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_Initialize_Params, host, CUPTI_PROFILER_TYPE_RANGE_PROFILER, chip,
                       available.data());
  host.structSize = LANESCOPE_SIZE_UP_TO(CUpti_Profiler_Host_Initialize_Params, pHostObject);
  check(api.cuptiProfilerHostInitialize(&host), action);
  Plan plan{host.pHostObject};

  // They are added in one call: each call gets a pass of its own, and after one unknown name all later calls fail.
  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_GetBaseMetrics_Params, all, plan.host, CUPTI_METRIC_TYPE_COUNTER);
  check(api.cuptiProfilerHostGetBaseMetrics(&all), action);
  const std::set<std::string_view> offered(all.ppMetricNames, all.ppMetricNames + all.numMetrics);
  for (const auto& [stored, cupti, needs_replay, needs_kernel_range] : wanted_metrics) {
    if ((needs_replay && !may_replay) || (needs_kernel_range && !has_kernel_ranges_) ||
        !offered.contains(cupti.substr(0, cupti.find('.'))))
      continue;
    plan.stored_names.push_back(stored);
    plan.metrics.push_back(cupti.data());
  }
  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add, plan.host, plan.metrics.data(),
                       plan.metrics.size());
  check(api.cuptiProfilerHostConfigAddMetrics(&add), action);

  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, size, plan.host);
  check(api.cuptiProfilerHostGetConfigImageSize(&size), action);
  plan.config.resize(size.configImageSize);
  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, image, plan.host, plan.config.size(),
                       plan.config.data());
  check(api.cuptiProfilerHostGetConfigImage(&image), action);
  return plan;
}

void RangeProfiler::start() {
  constexpr const char* action = "start the hardware counters";
  Plan& plan = *(running_ = has_kernel_ranges_ && has_room_to_replay() ? &replayed_ : &one_pass_);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params, size, profiler_, plan.metrics.data(),
                       plan.metrics.size(), 1, 1);
  check(api.cuptiRangeProfilerGetCounterDataSize(&size), action);
  data_.assign(size.counterDataSize, 0);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, data, profiler_, data_.size(),
                       data_.data());
  check(api.cuptiRangeProfilerCounterDataImageInitialize(&data), action);

  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_SetConfig_Params, config, profiler_, plan.config.size(), plan.config.data(),
                       data_.size(), data_.data());
  config.range = has_kernel_ranges_ ? CUPTI_AutoRange : CUPTI_UserRange;
  config.replayMode = running_ == &one_pass_ ? CUPTI_UserReplay : CUPTI_KernelReplay;
  config.maxRangesPerPass = config.numNestingLevels = config.minNestingLevel = config.targetNestingLevel = 1;
  check(api.cuptiRangeProfilerSetConfig(&config), action);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_Start_Params, go, profiler_);
  check(api.cuptiRangeProfilerStart(&go), action);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_PushRange_Params, push, profiler_, "launch");
  if (!has_kernel_ranges_) check(api.cuptiRangeProfilerPushRange(&push), action);
}

Counters RangeProfiler::stop() {
  constexpr const char* action = "fetch the hardware counters";
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_PopRange_Params, pop, profiler_);
  if (!has_kernel_ranges_) check(api.cuptiRangeProfilerPopRange(&pop), action);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_Stop_Params, end, profiler_);
  check(api.cuptiRangeProfilerStop(&end), action);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_DecodeData_Params, decode, profiler_);
  check(api.cuptiRangeProfilerDecodeData(&decode), action);
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params, info, data_.data(), data_.size());
  check(api.cuptiRangeProfilerGetCounterDataInfo(&info), action);
  if (info.numTotalRanges != 1 || decode.numOfRangeDropped > 0) return {};

  Plan& plan = *running_;
  std::vector<double> values(plan.metrics.size());
  LANESCOPE_PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, evaluate, plan.host, data_.data(), data_.size(),
                       0, plan.metrics.data(), values.size(), values.data());
  check(api.cuptiProfilerHostEvaluateToGpuValues(&evaluate), action);
  Counters counters{{counter::launches, 1}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(values[i] >= 0)) return {};  // not a number, if a pass is missing
    counters[plan.stored_names[i]] = std::llround(values[i]);
  }
  return counters;
}

void RangeProfiler::disable() {
  LANESCOPE_PARAMETERS(CUpti_RangeProfiler_Disable_Params, parameters, profiler_);
  api.cuptiRangeProfilerDisable(&parameters);
}

#undef LANESCOPE_PARAMETERS

#else

RangeProfiler::RangeProfiler(CUcontext /*context*/, CUdevice /*device*/) {
  throw std::runtime_error("This Lanescope was built with a toolkit before 12.6. Build it with a later one.");
}
void RangeProfiler::start() {}
Counters RangeProfiler::stop() { return {}; }
void RangeProfiler::disable() {}

#endif

const char* RangeProfiler::shortfall() const {
  if (running_ != &one_pass_) return nullptr;
  return has_kernel_ranges_ ? "Global bank conflicts and constant misses need a replay, for which no more than a third "
                              "of the GPU's memory may be in use."
                            : "This CUPTI gives no durations, global bank conflicts or constant misses under this "
                              "driver. For those, name the CUPTI of the driver's CUDA version in LANESCOPE_CUPTI.";
}

}  // namespace lanescope::collector
