#include "core/import/cubin_match.hpp"

#include "core/model/symbol_names.hpp"

namespace lanescope {
namespace {

// Nsight Compute demangles in its own way, with "(int)4" for 4 and "(bool)1" for true, so only letters and digits
// count.
std::vector<std::string> words_of(const std::string& name) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : name + ' ') {
    if (std::isalnum(letter) != 0 || letter == '_') {
      if (std::isalpha(letter) == 0 || words.back().empty() || std::isdigit(words.back()[0]) == 0)
        words.back() += static_cast<char>(letter);
    } else if (!words.back().empty()) {
      if (words.back() == "true" || words.back() == "false") words.back() = words.back() == "true" ? "1" : "0";
      words.emplace_back();
    }
  }
  return words;
}

// How many words they have in common, in order.
std::size_t likeness(const std::vector<std::string>& one, const std::vector<std::string>& other) {
  std::vector<std::size_t> lengths(other.size() + 1);
  for (const std::string& word : one) {
    const std::vector<std::size_t> before = lengths;
    for (std::size_t i = 0; i < other.size(); ++i) {
      lengths[i + 1] = word == other[i] ? before[i] + 1 : std::max(before[i + 1], lengths[i]);
    }
  }
  return lengths.back();
}

std::string bare_name(const std::string& symbol) {
  std::string name = short_name(symbol);
  name = name.substr(0, name.find('<', name.starts_with("<unnamed>") ? 1 : 0));
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

std::optional<std::string> matching_symbol(const Cubin& cubin, const std::string& name, std::size_t instructions) {
  const std::vector<std::string> words = words_of(demangled(name));
  std::multimap<std::size_t, std::string, std::greater<>> candidates;
  for (const auto& [view, section] : cubin.sections()) {
    std::string symbol(view);
    if (section.instructions() != instructions) continue;
    if (symbol == name) return symbol;
    if (name.empty() ? section.is_kernel : bare_name(symbol) != bare_name(name)) continue;
    candidates.emplace(likeness(words, words_of(demangled(symbol))), symbol);
  }
  if (candidates.empty() || candidates.count(candidates.begin()->first) > 1) return std::nullopt;
  return candidates.begin()->second;
}

}  // namespace lanescope
