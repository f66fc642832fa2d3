#include "core/compare/common_lines.hpp"

#include <edlib.h>

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace lanescope {
namespace {

// The lines of one text that the other has too. No other line can match, and leaving them out keeps the aligner from
// giving up a match in order to pair lines that differ.
struct SharedLines {
  std::vector<std::size_t> positions;
  std::string letters;  // edlib aligns bytes, so past 256 different lines, some share a letter
};

SharedLines shared_lines(std::span<const std::size_t> own, std::span<const std::size_t> other,
                         std::unordered_map<std::size_t, char>& letters) {
  const std::unordered_set<std::size_t> in_other(other.begin(), other.end());
  SharedLines shared;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!in_other.contains(own[i])) continue;
    shared.positions.push_back(i);
    shared.letters += letters.try_emplace(own[i], static_cast<char>(letters.size())).first->second;
  }
  return shared;
}

}  // namespace

std::vector<std::array<std::size_t, 2>> common_lines(std::span<const std::size_t> old,
                                                     std::span<const std::size_t> recent) {
  std::unordered_map<std::size_t, char> letters;
  const SharedLines query = shared_lines(old, recent, letters);
  const SharedLines target = shared_lines(recent, old, letters);
  if (letters.empty()) return {};
  const EdlibAlignResult result = edlibAlign(query.letters.data(), static_cast<int>(query.letters.size()),
                                             target.letters.data(), static_cast<int>(target.letters.size()),
                                             edlibNewAlignConfig(-1, EDLIB_MODE_NW, EDLIB_TASK_PATH, nullptr, 0));
  std::vector<std::array<std::size_t, 2>> common;
  auto in_old = query.positions.begin();
  auto in_recent = target.positions.begin();
  for (const unsigned char step : std::span(result.alignment, result.alignmentLength)) {
    if (step == EDLIB_EDOP_MATCH && old[*in_old] == recent[*in_recent]) common.push_back({*in_old, *in_recent});
    if (step != EDLIB_EDOP_DELETE) ++in_old;
    if (step != EDLIB_EDOP_INSERT) ++in_recent;
  }
  edlibFreeAlignResult(result);
  return common;
}

}  // namespace lanescope
