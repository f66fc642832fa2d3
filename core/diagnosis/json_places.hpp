// Places in the code, as the JSON reports give them.
#pragma once

#include <ranges>

#include "core/analysis/lines.hpp"
#include "core/json/writer.hpp"

namespace lanescope {

inline Json place_json(const std::optional<Place>& place, const Profile& profile) {
  if (!place) return {{"file", nullptr}, {"line", nullptr}};
  return {{"file", profile.sources[place->file].path}, {"line", place->line}};
}

// The instruction's line, with the lines that it is inlined at.
inline Json chain_json(const Code& code, std::uint32_t instruction, const Profile& profile) {
  Json out = place_json(place_of(code, instruction), profile);
  Json& callers = out["inlined_at"] = Json::array();
  for (const Place& caller : chain_of(code, instruction) | std::views::drop(1))
    callers.push_back(place_json(caller, profile));
  out["offset"] = code.offsets[instruction];
  return out;
}

}  // namespace lanescope
