// Pairs the lines of two versions of a kernel by their text, so that inserted lines do not break the match.
#pragma once

#include "core/analysis/lines.hpp"
#include "core/sources/source_text.hpp"

namespace lanescope {

enum Side : std::uint8_t { before, after };
template <typename T>
using Both = std::array<T, 2>;  // by Side

struct LinePair {
  Both<std::optional<Place>> places;  // one is missing if the line was added or removed
  bool is_edited = false;             // they differ, but stand between the same neighbours
};

// The pairs for each of the user's files that has code of either kernel, with the lines near it. White space is
// ignored.
std::vector<std::vector<LinePair>> pair_lines(Both<const Profile*> profiles, const Both<std::vector<SourceText>>& texts,
                                              const Both<std::vector<Line>>& lines);

}  // namespace lanescope
