#include "cupti_collector/driver/pc_sampling.hpp"

#include <deque>
#include <format>
#include <ranges>

#include "core/machine_code/cubin.hpp"
#include "cupti_collector/driver/device.hpp"
#include "cupti_collector/driver/device_support.hpp"
#include "cupti_collector/driver/events.hpp"
#include "cupti_collector/driver/signals.hpp"

namespace lanescope::collector {
namespace {

// Each multiprocessor takes a sample every 2^this cycles. CUPTI decodes them on one core, and gives up for good if it
// falls behind by a whole buffer. A larger buffer takes longer to set up.
constexpr std::uint32_t period_exponent = 15;
constexpr std::size_t hardware_buffer_bytes = 64 << 20;
constexpr std::uint32_t decoding_interval_ms = 5;
constexpr std::size_t places_per_fetch = 2048;
constexpr std::size_t places_left_over = 128;
constexpr std::string_view stall_prefix = "smsp__pcsamp_warps_issue_stalled_";

constexpr std::string_view held_by_another =
    "another process or context is using the GPU's counters, and only one can. Record while this program has the GPU "
    "to itself.";

std::string why_refused(CUptiResult result) {
  switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return "the driver lets only administrators sample. Run as root, or load the nvidia module with "
             "NVreg_RestrictProfilingToAdminUsers=0.";
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
      return "this GPU, or the way in which it is shared or virtualised, has no PC sampling.";
    case CUPTI_ERROR_OUT_OF_MEMORY:
      return "CUPTI could not decode the samples as fast as they came. Record with more free CPU cores.";
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_UNKNOWN:
      return std::string(held_by_another);
    default:
      const char* name = "unknown error";
      api.cuptiGetResultString(result, &name);
      return std::format("CUPTI's PC sampling failed ({}). Check that no other profiler is running.", name);
  }
}

void require_success(CUptiResult result) {
  if (result != CUPTI_SUCCESS) throw std::runtime_error(why_refused(result));
}

}  // namespace

CuptiPcSampling::Buffer::Buffer(std::size_t size, std::size_t reasons)
    : stalls(size * reasons), places(size), data{.size = sizeof data, .collectNumPcs = size, .pPcData = places.data()} {
  for (const auto [i, place] : std::views::enumerate(places))
    place = {.size = sizeof place, .stallReason = &stalls[i * reasons]};
}

void CuptiPcSampling::name_cubins_by_their_id() {
  api.cuptiRegisterComputeCrcCallback([](const void* cubin, std::size_t bytes, std::uint64_t* id) {
    *id = cubin_id({static_cast<const char*>(cubin), bytes});
  });
}

bool CuptiPcSampling::start(const Idle& /*idle*/) {
  if (was_released_) return false;
  try {
    const RelaxedCaptureMode relaxed;
    if (!is_enabled_) enable();
    CUpti_PCSamplingStartParams start{.size = CUpti_PCSamplingStartParamsSize, .ctx = context_};
    require_success(api.cuptiPCSamplingStart(&start));
    return true;
  } catch (const std::runtime_error& error) {
    return fail(error.what());
  }
}

void CuptiPcSampling::stop(const Idle& /*idle*/) {
  if (!is_enabled_) return;
  const MadeCurrent current(context_);
  const RelaxedCaptureMode relaxed;
  CUpti_PCSamplingStopParams stop{.size = CUpti_PCSamplingStopParamsSize, .ctx = context_};
  api.cuptiPCSamplingStop(&stop);
}

bool CuptiPcSampling::fetch() {
  if (!is_enabled_) return true;
  SamplesByCubin samples;
  CUpti_PCSamplingData& data = fetched_->data;
  CUpti_PCSamplingGetDataParams request{
      .size = CUpti_PCSamplingGetDataParamsSize, .ctx = context_, .pcSamplingData = &data};
  CUptiResult result = CUPTI_SUCCESS;
  do {
    result = api.cuptiPCSamplingGetData(&request);
    if (result == CUPTI_SUCCESS) add_to(samples, data);
  } while (result == CUPTI_SUCCESS && (data.totalNumPcs > 0 || data.remainingNumPcs > 0));

  const Seconds cycle(1e-3 / std::max(1, device_.limits.at("clock_khz")));
  tally_.with_times([&](TimeTally& times) {
    times.add_samples(samples, {cycle, 1U << period_exponent, std::max(1, device_.limits.at("multiprocessors"))});
  });
  return result == CUPTI_SUCCESS || fail(why_refused(result));
}

void CuptiPcSampling::release(const Idle& /*idle*/) {
  is_enabled_ = false;
  was_released_ = true;
  const MadeCurrent current(context_);
  const RelaxedCaptureMode relaxed;
  CUpti_PCSamplingDisableParams disable{.size = CUpti_PCSamplingDisableParamsSize, .ctx = context_};
  api.cuptiPCSamplingDisable(&disable);
}

// CUPTI does not survive a start that fails. So all that could make it fail is asked first, in ways that do no harm.
void CuptiPcSampling::reserve_the_counters() {
  if (!lock_.emplace(uuid_of(handle_)).is_held()) require_success(CUPTI_ERROR_HARDWARE_BUSY);
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  require_success(api.cuptiProfilerInitialize(&initialize));
  if (why_unsupported(support_of(handle_))) require_success(CUPTI_ERROR_NOT_SUPPORTED);
  require_success(available_counters(context_).error_or(CUPTI_SUCCESS));
}

void CuptiPcSampling::enable() {
  before_setting_up_();
  reserve_the_counters();
  const BlockedSignals blocked;
  CUpti_PCSamplingEnableParams enable{.size = CUpti_PCSamplingEnableParamsSize, .ctx = context_};
  require_success(api.cuptiPCSamplingEnable(&enable));
  is_enabled_ = true;
  std::vector<std::uint32_t> reasons = choose_reasons();
  fetched_ = std::make_unique<Buffer>(places_per_fetch, reasons.size());
  // CUPTI writes to this while the context is being destroyed, and does not say when it is done. So it is never freed.
  static auto* left_overs = new std::deque<Buffer>;  // only a holder of an Idle uses it
  Buffer& left_over = left_overs->emplace_back(places_left_over, reasons.size());

  std::vector<CUpti_PCSamplingConfigurationInfo> settings;
  const auto set = [&](CUpti_PCSamplingConfigurationAttributeType type) -> auto& {
    return settings.emplace_back(type).attributeData;
  };
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON).stallReasonData = {reasons.size(), reasons.data()};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD).samplingPeriodData = {period_exponent};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_HARDWARE_BUFFER_SIZE).hardwareBufferSizeData = {hardware_buffer_bytes};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER).samplingDataBufferData = {&left_over.data};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE).collectionModeData = {
      CUPTI_PC_SAMPLING_COLLECTION_MODE_CONTINUOUS};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL).enableStartStopControlData = {1};
  set(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_WORKER_THREAD_PERIODIC_SLEEP_SPAN).workerThreadPeriodicSleepSpanData = {
      decoding_interval_ms};
  CUpti_PCSamplingConfigurationInfoParams configuration{.size = CUpti_PCSamplingConfigurationInfoParamsSize,
                                                        .ctx = context_,
                                                        .numAttributes = settings.size(),
                                                        .pPCSamplingConfigurationInfo = settings.data()};
  require_success(api.cuptiPCSamplingSetConfigurationAttribute(&configuration));
}

// CUPTI also offers sums, and a second count of each reason for the cycles in which no warp issued.
std::vector<std::uint32_t> CuptiPcSampling::choose_reasons() {
  std::size_t count = 0;
  CUpti_PCSamplingGetNumStallReasonsParams how_many{
      .size = CUpti_PCSamplingGetNumStallReasonsParamsSize, .ctx = context_, .numStallReasons = &count};
  require_success(api.cuptiPCSamplingGetNumStallReasons(&how_many));
  std::vector<std::uint32_t> indices(count);
  std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> names(count);
  std::vector<char*> pointers(count);
  std::ranges::transform(names, pointers.begin(), [](auto& name) { return name.data(); });
  CUpti_PCSamplingGetStallReasonsParams which{.size = CUpti_PCSamplingGetStallReasonsParamsSize,
                                              .ctx = context_,
                                              .numStallReasons = count,
                                              .stallReasonIndex = indices.data(),
                                              .stallReasons = pointers.data()};
  require_success(api.cuptiPCSamplingGetStallReasons(&which));

  std::vector<std::uint32_t> chosen;
  for (const auto [index, pointer] : std::views::zip(indices, pointers)) {
    const std::string_view name = pointer;
    if (!name.starts_with(stall_prefix) || name.ends_with("_not_issued")) continue;
    reasons_[index] = name.substr(stall_prefix.size());
    chosen.push_back(index);
  }
  return chosen;
}

void CuptiPcSampling::add_to(SamplesByCubin& samples, const CUpti_PCSamplingData& data) const {
  for (const CUpti_PCSamplingPCData& place : std::span(data.pPcData, data.totalNumPcs)) {
    const std::size_t instruction = place.pcOffset / instruction_bytes;
    if (place.functionName == nullptr) continue;
    Columns& columns = samples[place.cubinCrc][place.functionName];
    for (const CUpti_PCSamplingStallReason& stall : std::span(place.stallReason, place.stallReasonCount)) {
      const auto reason = reasons_.find(stall.pcSamplingStallReasonIndex);
      if (reason == reasons_.end()) continue;
      if (stall.samples > 0) columns.stalls[reason->second][instruction] += stall.samples;
    }
  }
}

bool CuptiPcSampling::fail(std::string_view why) {
  if (!is_enabled_) lock_.reset();
  tally_.add_problem(std::format("The time of lines is missing or incomplete, as {}", why));
  return false;
}

}  // namespace lanescope::collector
