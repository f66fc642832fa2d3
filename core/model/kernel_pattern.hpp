#pragma once

#include <regex.h>

#include <memory>
#include <string>

namespace lanescope {

// A POSIX extended regular expression that is looked for in a kernel's symbol, its name and its short name. A
// name as we print it matches too, although it may be no such expression, or mean something else as one.
// std::regex recurses on every character, and overflows the stack on the names of template kernels.
class KernelPattern {
 public:
  explicit KernelPattern(const std::string& pattern);  // throws with cause and remedy

  [[nodiscard]] bool matches(const std::string& symbol) const;

 private:
  std::string text_;
  std::shared_ptr<regex_t> expression_;  // null if it can only be a name
};

}  // namespace lanescope
