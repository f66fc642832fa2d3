#include "core/sass/listing.hpp"

#include <charconv>
#include <format>

#include "core/model/profile.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

using Labels = std::map<std::string_view, std::size_t>;

// "BRA `(.L_x_1) ;" becomes "BRA 0x150", and the note on a BRX becomes "(targets 0x20,0x60)".
std::string tidied(std::string_view text, const Labels& labels) {
  constexpr std::string_view targets_note = "(*\"BRANCH_TARGETS";
  std::string tidy;
  bool in_reference = false;
  while (!text.empty()) {
    std::size_t taken = 1;
    if (text.starts_with("`(")) {
      in_reference = true;
      taken = 2;
    } else if (in_reference && text.front() == ')') {
      in_reference = false;
    } else if (text.starts_with(targets_note)) {
      tidy += "(targets";
      taken = targets_note.size();
    } else if (text.starts_with("\"*)") && tidy.find("(targets") != std::string::npos) {
      taken = 2;
    } else if (text.starts_with(".L_")) {
      const std::string_view label = text.substr(0, text.find_first_of(" ,)\"@;"));
      const auto offset = labels.find(label);
      tidy += offset == labels.end() ? std::string(label) : std::format("{:#x}", offset->second);
      taken = label.size();
    } else if (text.front() != ';' && !(text.front() == ' ' && tidy.ends_with(' '))) {
      tidy += text.front();
    }
    text.remove_prefix(taken);
  }
  return std::string(trimmed(tidy));
}

}  // namespace

Listing parse_listing(std::string_view text) {
  constexpr std::string_view code_prefix = ".text.";
  std::map<std::string_view, std::vector<std::string_view>> sections;
  std::vector<std::string_view>* section = nullptr;
  Labels labels;
  for (std::string_view line : split(text, '\n')) {
    line = trimmed(line);
    if (line.starts_with(".section\t") || line.starts_with(".section ")) {
      const std::string_view name = trimmed(line.substr(0, line.find(',')).substr(line.find_first_of(" \t")));
      section = name.starts_with(code_prefix) ? &sections[name.substr(code_prefix.size())] : nullptr;
    } else if (section != nullptr && line.starts_with(".L_") && line.ends_with(':')) {
      labels[line.substr(0, line.size() - 1)] = section->size() * instruction_bytes;
    } else if (const std::size_t end = line.find("*/");
               section != nullptr && line.starts_with("/*") && end != line.npos) {
      std::size_t offset = 0;
      std::from_chars(line.data() + 2, line.data() + line.size(), offset, 16);
      if (offset != section->size() * instruction_bytes) throw Error("nvdisasm's listing has a gap at {:#x}", offset);
      section->push_back(trimmed(line.substr(end + 2)));
    }
  }

  Listing listing;
  for (const auto& [symbol, lines] : sections) {
    std::vector<std::string>& instructions = listing[std::string(symbol)];
    instructions.reserve(lines.size());
    for (const std::string_view line : lines) instructions.push_back(tidied(line, labels));
  }
  return listing;
}

}  // namespace lanescope
