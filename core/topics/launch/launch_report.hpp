// Budgets and occupancy in the text and JSON reports.
#pragma once

#include "core/analysis/counts.hpp"
#include "core/json/writer.hpp"

namespace lanescope {

std::string budget_lines(const KernelCounts& counts);
std::string occupancy_lines(const Kernel& kernel, const Device& device);

// Each is null if it was not measured.
Json occupancy_json(const Shape& shape, const Resources& resources, const Device& device);
Json budget_json(const KernelCounts& counts);
Json counters_json(const Kernel& kernel);

}  // namespace lanescope
