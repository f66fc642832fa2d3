// The parts of a JSON report.
#pragma once

#include "common/json.hpp"
#include "core/report/report.hpp"

namespace lanescope {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// In ASCII, so that no character of the user's can steer a terminal.
inline std::string report_text(const Json& value) { return json_text(value, true); }

inline Json place_json(const std::optional<Place>& place, const Profile& profile) {
  if (!place) return {{"file", nullptr}, {"line", nullptr}};
  return {{"file", profile.sources[place->file].path}, {"line", place->line}};
}

Json finding_json(const Finding& finding, const Survey& survey);
Json findings_json(const ReportRequest& request, std::initializer_list<Topic> topics);

// Each is null if it was not measured.
Json occupancy_json(const Shape& shape, const Resources& resources, const Device& device);
Json budget_json(const KernelCounts& counts);
Json counters_json(const Kernel& kernel);

}  // namespace lanescope
