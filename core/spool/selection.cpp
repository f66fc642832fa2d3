#include "core/spool/selection.hpp"

#include <cstdlib>

namespace lanescope::spool {
namespace {

std::string variable_for(std::string_view field) { return "LANESCOPE_SELECT_" + std::string(field); }

struct VariableWriter {
  void required(std::string_view name, const std::string& text) { variables[variable_for(name)] = text; }
  void defaulted(std::string_view name, const auto& value) { required(name, value); }
  void required(std::string_view name, std::uint64_t number) { required(name, std::to_string(number)); }
  void required(std::string_view name, const std::optional<std::uint64_t>& number) {
    required(name, number ? std::to_string(*number) : "");
  }

  std::map<std::string, std::string> variables;
};

struct VariableReader {
  static void defaulted(std::string_view name, auto& value) { required(name, value); }
  template <typename Value>
  static void required(std::string_view name, Value& value) {
    const char* text = std::getenv(variable_for(name).c_str());
    if (text == nullptr || *text == '\0') return;
    if constexpr (std::same_as<Value, std::string>) {
      value = text;
    } else {
      value = static_cast<Value>(std::strtoull(text, nullptr, 10));
    }
  }
};

}  // namespace

std::map<std::string, std::string> as_variables(const Selection& selection) {
  VariableWriter writer;
  fields(selection, writer);
  return writer.variables;
}

Selection selection_in_environment() {
  Selection selection;
  VariableReader reader;
  fields(selection, reader);
  return selection;
}

}  // namespace lanescope::spool
