// The stored form of a checkpoint. core/json/writer.hpp describes these lists.
#pragma once

#include "core/model/stored_fields.hpp"
#include "core/spool/checkpoint.hpp"

namespace lanescope {

void fields(RecordOf<Rank> auto& rank, auto& json) {
  json.required("number", rank.number);
  json.required("of", rank.of);
}

void fields(RecordOf<ShapeSums> auto& sums, auto& json) {
  json.required("shape", sums.shape);
  json.required("functions", sums.functions);
}

void fields(RecordOf<KernelSums> auto& kernel, auto& json) {
  json.required("device", kernel.device);
  json.required("cubin", kernel.cubin);
  json.required("symbol", kernel.symbol);
  json.required("resources", kernel.resources);
  json.required("shapes", kernel.shapes);
  json.required("unmeasured", kernel.unmeasured);
  json.required("extrapolated", kernel.extrapolated);
  json.unless_empty("uncertainty", kernel.uncertainty);
  json.unless_empty("engines", kernel.engines);
  json.unless_empty("duration", kernel.duration);
  json.unless_empty("samples", kernel.samples);
  json.unless_empty("has_samples_of_copies", kernel.has_samples_of_copies);
}

void fields(RecordOf<PerMetric<bool>> auto& flags, auto& json) {
  for (const MetricName& name : metrics) json.unless_empty(name.stored, flags[name.metric]);
}

namespace spool {

void fields(RecordOf<MeasuredDevice> auto& measured, auto& json) {
  json.required("device", measured.device);
  json.required("collected", measured.collected);
}

void fields(RecordOf<Checkpoint> auto& checkpoint, auto& json) {
  json.required("devices", checkpoint.devices);
  json.required("kernels", checkpoint.kernels);
  json.required("problems", checkpoint.problems);
  json.required("complete", checkpoint.complete);
  json.required("rank", checkpoint.rank);
}

}  // namespace spool
}  // namespace lanescope
