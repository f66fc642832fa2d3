// The compiler's own routines, such as that of a 64-bit division, have no source. Their callers stand in for them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/profile.hpp"

namespace lanescope {

bool is_routine(const Function& function);
// Null before the first.
const Function* function_at(const Code& code, std::uint32_t instruction);
// The one that this instruction calls by name or by offset.
const Function* function_called_by(const Code& code, std::uint32_t instruction);

class RoutineCalls {
 public:
  struct Call {
    std::uint32_t instruction = 0;  // of those that lead to the routine, the one that ran most
    bool is_on_the_only_line = true;
  };

  explicit RoutineCalls(const Kernel& kernel);

  // None outside a routine.
  [[nodiscard]] std::optional<Call> call_behind(std::uint32_t instruction) const;
  // Its own, or that of the only line that calls its routine.
  [[nodiscard]] std::int32_t location_of(std::uint32_t instruction) const;

 private:
  const Code* code_;
  std::vector<std::optional<Call>> by_function_;  // empty if there is no routine
};

}  // namespace lanescope
