#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/machine_code/cubin.hpp"
#include "cupti_collector/rewriting/attributes.hpp"

namespace lanescope::collector {

// A module with one kernel, which does what the original does and counts as it runs. It takes the original's
// parameters, then ProbeArguments.
struct KernelCopy {
  // The original's __constant__ variables, which have to be copied before each launch.
  struct Constants {
    std::string first_symbol;  // both modules have it
    std::size_t bytes = 0;
  };

  std::string cubin;
  CountingPlan plan;
  std::vector<Origin> origins;
  std::vector<std::uint32_t> parameter_offsets;
  std::uint32_t parameter_bytes = 0;
  std::optional<Constants> constants;
  bool may_poll = false;  // even for its own blocks
};

// Finds a variable in the original's module on the GPU.
using AddressOf = std::function<std::optional<std::uint64_t>(const std::string& symbol)>;

// Throws a Refusal, or another exception if the cubin is damaged.
KernelCopy copy_kernel(const Cubin& cubin, std::string_view symbol, const AddressOf& address_of);

}  // namespace lanescope::collector
