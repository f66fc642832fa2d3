// Causes and findings in plain words.
#pragma once

#include "core/causes/findings.hpp"

namespace lanescope {

struct KindWords {
  std::string_view name;     // in JSON
  std::string_view title;    // "uneven loop"
  std::string_view happens;  // a sentence
  std::string_view threads;  // what the idle threads did, with {} for the place
  std::string_view remedy;
};
const KindWords& words_for(CauseKind kind);
std::string_view remedy_for(const Cause& cause);
std::string_view describe(Finding::Importance importance);

// "util.cuh:8" in the user's own code, or "offset 01a0" if it has no line.
std::string describe_place(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);
// "util.cuh:8, called from main.cu:61"
std::string describe_chain(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);

struct FindingWords {
  std::string what;
  std::string how_much;
  std::string remedy;
};
FindingWords words_for(const Finding& finding, const Profile& profile);

// What stands in for findings if there are none.
std::string describe_no_findings(const Profile& profile, std::span<const std::size_t> kernels);

}  // namespace lanescope
