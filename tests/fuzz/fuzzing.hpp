// What the fuzzers share. Each hands its bytes to one of our parsers, and what comes out to all that would use it.
#pragma once

#include <fstream>

#include "core/compare/gate.hpp"
#include "core/merge/merge.hpp"
#include "core/report/diff_report.hpp"
#include "core/report/report.hpp"

namespace lanescope::test {

void fuzz(std::string_view bytes);

inline fs::path as_file(std::string_view bytes, const fs::path& name) {
  static const TemporaryFolder folder;
  fs::create_directories((folder.path() / name).parent_path());
  std::ofstream(folder.path() / name) << bytes;
  return folder.path() / name;
}

// A profile that was accepted must be good for everything, so nothing here may throw.
inline void use(const Profile& profile) noexcept {
  const Survey survey(profile);
  for (const auto report : {text_report, json_report, csv_report}) report({survey, profile.kernels.size() % 2 == 0});
  const Comparison comparison(survey, survey);
  text_diff(comparison);
  json_diff(comparison);
  check_against({0.9, &survey}, survey, "");
}

}  // namespace lanescope::test

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  try {
    lanescope::test::fuzz({bytes, size});
  } catch (const std::runtime_error&) {
    return 0;  // a refusal
  }
  return 0;
}
