#include "core/model/symbol_names.hpp"

#include <cstdint>
#include <format>
#include <set>

#include "core/model/demangler.hpp"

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

void erase_all(std::string& name, std::string_view part) {
  for (std::size_t at = name.find(part); at != std::string::npos; at = name.find(part, at)) name.erase(at, part.size());
}

// Without namespaces, casts, and the parameters of the functions that hold lambdas.
std::string abridged(std::string name) {
  for (const std::string_view noise : {"::operator()", " const"}) erase_all(name, noise);
  std::string brief;
  std::size_t word = 0;  // where the last name in `brief` starts
  for (const char letter : name) {
    brief += letter;
    if (brief.ends_with("::")) brief.resize(word < brief.size() - 2 ? word : brief.size());
    if (letter == ')') brief.resize(last_group(brief, '(', ')'));
    const bool in_word = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    if (!in_word && (letter != ':' || !brief.ends_with(':') || brief.ends_with("::"))) word = brief.size();
  }
  return brief;
}

// Keeps names apart that differ only in what was cut off.
std::string fingerprint(std::string_view symbol) {
  std::uint32_t hash = 0;
  for (const unsigned char letter : symbol) hash = hash * 31 + letter;
  return std::format("#{:04x}", hash % 0xfff1);
}

}  // namespace

std::string own_symbol(const std::string& symbol) {
  return symbol.starts_with('$') ? symbol.substr(symbol.rfind('$') + 1) : symbol;
}

std::string demangled(const std::string& symbol) {
  const std::string own = own_symbol(symbol);
  return demangle(own, max_name_bytes).value_or(own);
}

std::string short_name(const std::string& symbol) {
  constexpr std::size_t comfortable_length = 48;
  constexpr std::size_t max_length = 96;
  std::string name = demangled(symbol);
  name.resize(last_group(name, '(', ')'));
  erase_all(name, "(anonymous namespace)::");
  name.erase(0, name.rfind(' ', last_group(name, '<', '>')) + 1);  // the return type
  if (name.size() <= comfortable_length) return name;
  name = abridged(name);
  return name.size() <= max_length ? name : name.substr(0, max_length - 8) + "…" + fingerprint(symbol);
}

std::string list_kernel_names(const std::vector<std::string>& symbols) {
  constexpr std::size_t max_names = 20;
  std::set<std::string> names;
  auto symbol = symbols.begin();
  for (; symbol != symbols.end() && names.size() < max_names; ++symbol) names.insert(short_name(*symbol));
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  if (symbol != symbols.end()) list += " and more";
  return names.empty() ? "none" : list;
}

}  // namespace lanescope
