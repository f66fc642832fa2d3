#include "core/model/kernel_pattern.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/model/symbol_names.hpp"

namespace lanescope {

namespace {

bool could_be_a_name(const std::string& text) {
  const auto is_paired = [&](const char* pair) {
    return std::ranges::count(text, pair[0]) == std::ranges::count(text, pair[1]);
  };
  return text.contains("…") || std::ranges::all_of(std::array{"()", "[]", "{}"}, is_paired);
}

}  // namespace

KernelPattern::KernelPattern(const std::string& pattern) : text_(pattern) {
  auto expression = std::make_unique<regex_t>();
  if (const int error = regcomp(expression.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB); error != 0) {
    if (could_be_a_name(pattern)) return;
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
    return name.contains(text_) || (expression_ && regexec(expression_.get(), name.c_str(), 0, nullptr, 0) == 0);
  };
  return is_in(symbol) || is_in(demangled(symbol)) || is_in(short_name(symbol));
}

}  // namespace lanescope
