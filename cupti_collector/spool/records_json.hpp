// The JSON form of the records, in the spool and in profiles.
#pragma once

#include "common/json.hpp"
#include "common/ranks.hpp"
#include "cupti_collector/spool/records.hpp"

namespace lanescope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rank, number, of)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, name, compute_major, compute_minor, limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Resources, registers, static_shared_bytes, local_bytes, shared_carveout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Occupancy, blocks, limits, by_block_size, by_registers,
                                                by_dynamic_shared_bytes, by_shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grid, size, dynamic_shared_bytes, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Shape, block, launches, measured_launches, grids, occupancy, counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread::Extreme, process, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, processes, warp_instructions, warp_execution_efficiency)

inline void from_json(const nlohmann::json& in, Metric& metric) { metric = metrics.at(in.get<std::size_t>()).metric; }

// Columns go by name, and an empty one is left out.
inline void to_json(nlohmann::json& out, const Columns& columns) {
  out = nlohmann::json::object();
  for (const MetricName& name : metrics) {
    if (!columns[name.metric].empty()) out[name.stored] = columns[name.metric];
  }
}

inline void from_json(const nlohmann::json& in, Columns& columns) {
  for (const MetricName& name : metrics) {
    if (const auto column = in.find(name.stored); column != in.end()) column->get_to(columns[name.metric]);
  }
}

}  // namespace lanescope
