#include "core/model/kernel_pattern.hpp"

#include <array>
#include <stdexcept>

#include "core/model/symbol_names.hpp"

namespace lanescope {

KernelPattern::KernelPattern(const std::string& pattern) {
  auto expression = std::make_unique<regex_t>();
  if (const int error = regcomp(expression.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB); error != 0) {
    std::array<char, 128> cause{};
    regerror(error, expression.get(), cause.data(), cause.size());
    throw std::runtime_error("'" + pattern + "' is not a regular expression: " + cause.data() +
                             ". Put a \\ before a bracket that stands for itself.");
  }
  expression_.reset(expression.release(), [](regex_t* compiled) {
    regfree(compiled);
    delete compiled;
  });
}

bool KernelPattern::matches(const std::string& symbol) const {
  const auto is_in = [&](const std::string& name) {
    return regexec(expression_.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
  return is_in(symbol) || is_in(demangled(symbol)) || is_in(short_name(symbol));
}

}  // namespace lanescope
