#pragma once

#include <format>
#include <stdexcept>

namespace lanescope {

constexpr int exit_bad_input = 2;

// A failure that the user can act on. Its text names the cause, then the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Arguments>
  explicit Error(std::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(std::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace lanescope
