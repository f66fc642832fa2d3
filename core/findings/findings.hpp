#pragma once

#include "core/diagnosis/finding.hpp"

namespace lanescope {

class Survey;

std::vector<Finding> findings_in(const Survey& survey);

}  // namespace lanescope
