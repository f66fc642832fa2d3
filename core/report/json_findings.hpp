#pragma once

#include "core/diagnosis/json_places.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

Json gain_json(const Gain& gain);
Json finding_json(const Finding& finding, const Survey& survey);

}  // namespace lanescope
