// Causes in plain words.
#pragma once

#include "core/causes/cause.hpp"

namespace lanescope {

struct KindWords {
  std::string_view name;     // in JSON
  std::string_view title;    // "uneven loop"
  std::string_view happens;  // a sentence
  std::string_view threads;  // what the idle threads did, with {} for the place
  std::string_view remedy;
};
const KindWords& words_for(CauseKind kind);
std::string_view unit_of(Topic topic);  // "wavefront"
std::string_view remedy_for(const Cause& cause);

// "util.cuh:8" in the user's own code, or "offset 01a0" if it has no line.
std::string describe_place(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);
// "util.cuh:8, called from main.cu:61"
std::string describe_chain(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);

}  // namespace lanescope
