// What is known of the time that a kernel takes.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace lanescope {

// The units of the GPU whose load an imported report gives.
namespace unit {
constexpr const char* multiprocessors = "sm";
constexpr const char* l1 = "l1";
constexpr const char* l2 = "l2";
constexpr const char* dram = "dram";
}  // namespace unit

// How long some launches took without a patch. Nothing is known if there are none.
struct Duration {
  std::uint64_t launches = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t noise = 0;           // the standard error of that sum, as far as repeated launches show one
  std::uint64_t timed_launches = 0;  // those that ran unpatched between two events
  bool is_estimate = false;          // more than a tenth of it was worked out from counted launches or from samples
  bool is_upper_bound = false;       // and the time of the counting could not be taken out
  std::map<std::string, std::uint64_t> busy_nanoseconds;  // by unit: how long its work would take at its full rate

  void add(const Duration& part) {
    launches += part.launches;
    nanoseconds += part.nanoseconds;
    noise += part.noise;
    timed_launches += part.timed_launches;
    is_estimate = is_estimate || part.is_estimate;
    is_upper_bound = is_upper_bound || part.is_upper_bound;
    for (const auto& [name, busy] : part.busy_nanoseconds) busy_nanoseconds[name] += busy;
  }

  bool operator==(const Duration&) const = default;
};

}  // namespace lanescope
