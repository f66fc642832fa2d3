#include "cupti_collector/driver/sass_metrics.hpp"

#include <cstdlib>

namespace lanescope::collector {

SassMetrics::SassMetrics(CUdevice device) {
  const char* chip = start_profiler_on(device);
  std::vector<CUpti_SassMetrics_Config> configs;
  for (const MetricName& name : metrics) {
    CUpti_SassMetrics_GetProperties_Params query{CUpti_SassMetrics_GetProperties_Params_STRUCT_SIZE};
    query.pChipName = chip;
    query.pMetricName = name.cupti.data();
    const CUptiResult result = api.cuptiSassMetricsGetProperties(&query);
    if (name.metric <= Metric::predicated_on) check(result, "count threads on this GPU");
    if (result != CUPTI_SUCCESS) continue;
    metrics_by_id_[query.metric.metricId] = name.metric;
    // With a finer granularity every instance holds the same number, and sums come out wrong.
    configs.push_back({query.metric.metricId, CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU});
  }

  CUpti_SassMetricsSetConfig_Params config{CUpti_SassMetricsSetConfig_Params_STRUCT_SIZE};
  config.numOfMetricConfig = configs.size();
  config.pConfigs = configs.data();
  config.deviceIndex = device;
  check(api.cuptiSassMetricsSetConfig(&config), "set up SASS metrics");
}

PerMetric<bool> SassMetrics::collected() const {
  PerMetric<bool> collected;
  for (const auto& [id, metric] : metrics_by_id_) collected[metric] = true;
  return collected;
}

void SassMetrics::enable(CUcontext context, Patching patching) {
  CUpti_SassMetricsEnable_Params parameters{CUpti_SassMetricsEnable_Params_STRUCT_SIZE};
  parameters.ctx = context;
  parameters.enableLazyPatching = patching == Patching::lazy ? 1 : 0;
  const CUptiResult result = api.cuptiSassMetricsEnable(&parameters);
  if (result != CUPTI_SUCCESS) disable(context);  // a failure can leave it half enabled
  check(result, "enable SASS metrics");
}

void SassMetrics::disable(CUcontext context) {
  CUpti_SassMetricsDisable_Params parameters{CUpti_SassMetricsDisable_Params_STRUCT_SIZE};
  parameters.ctx = context;
  api.cuptiSassMetricsDisable(&parameters);
}

std::optional<Flushed> SassMetrics::flush(CUcontext context) {
  CUpti_SassMetricsGetDataProperties_Params size{CUpti_SassMetricsGetDataProperties_Params_STRUCT_SIZE};
  size.ctx = context;
  if (api.cuptiSassMetricsGetDataProperties(&size) != CUPTI_SUCCESS) return std::nullopt;
  if (size.numOfPatchedInstructionRecords == 0) return Flushed();

  records_.resize(size.numOfPatchedInstructionRecords);
  values_.resize(records_.size() * size.numOfInstances);
  for (std::size_t i = 0; i < records_.size(); ++i) {
    records_[i] = {.structSize = sizeof(CUpti_SassMetrics_Data), .pInstanceValues = &values_[i * size.numOfInstances]};
  }
  CUpti_SassMetricsFlushData_Params request{CUpti_SassMetricsFlushData_Params_STRUCT_SIZE};
  request.ctx = context;
  request.numOfPatchedInstructionRecords = records_.size();
  request.numOfInstances = size.numOfInstances;
  request.pMetricsData = records_.data();
  if (api.cuptiSassMetricsFlushData(&request) != CUPTI_SUCCESS) return std::nullopt;

  // There is one record for each instruction and metric. Its function index is always 0, so the name is the key.
  Flushed flushed;
  CountsByFunction::value_type* function = nullptr;
  std::uint32_t cubin = 0;
  for (const CUpti_SassMetrics_Data& record : records_) {
    const std::unique_ptr<char, void (*)(void*)> name(const_cast<char*>(record.functionName), &std::free);
    if (name == nullptr || record.pInstanceValues->value == 0) continue;
    if (function == nullptr || cubin != record.cubinCrc || function->first != name.get()) {
      cubin = record.cubinCrc;
      function = &*flushed[cubin].try_emplace(name.get()).first;
    }
    Column& column = function->second[metrics_by_id_.at(record.pInstanceValues->metricId)];
    const std::size_t instruction = record.pcOffset / instruction_bytes;
    if (column.size() <= instruction) column.resize(instruction + 1);
    // Not a sum: a record that comes again is a repeat.
    column[instruction] = record.pInstanceValues->value;
  }
  return flushed;
}

}  // namespace lanescope::collector
