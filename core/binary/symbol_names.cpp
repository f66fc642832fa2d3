#include "core/binary/symbol_names.hpp"

#include <cxxabi.h>

#include <memory>

namespace lanescope {
namespace {

// Where the bracket opens that `name` ends with.
std::size_t last_group(std::string_view name, char open, char close) {
  if (!name.ends_with(close)) return name.size();
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    if (name[i] == close) ++depth;
    if (name[i] == open && --depth == 0) return i;
  }
  return name.size();
}

}  // namespace

std::string demangled(const std::string& symbol) {
  // A function inside a kernel's section is named $KERNEL$FUNCTION.
  std::string name = symbol.starts_with('$') ? symbol.substr(symbol.rfind('$') + 1) : symbol;
  if (!name.starts_with("_Z")) return name;  // else a kernel named "f" would become "float"
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                     &std::free);
  return plain == nullptr ? name : plain.get();
}

std::string short_name(const std::string& symbol) {
  constexpr std::size_t comfortable_length = 48;
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name = demangled(symbol);
  name.resize(last_group(name, '(', ')'));
  for (std::size_t at = name.find(anonymous); at != std::string::npos; at = name.find(anonymous, at)) {
    name.erase(at, anonymous.size());
  }

  const std::size_t arguments = last_group(name, '<', '>');
  const std::size_t return_type_end = name.rfind(' ', arguments);
  const std::size_t start = return_type_end == std::string::npos ? 0 : return_type_end + 1;
  if (name.size() - start <= comfortable_length || arguments == name.size()) return name.substr(start);
  return name.substr(start, arguments - start) + "<…>";
}

}  // namespace lanescope
