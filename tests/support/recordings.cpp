#include "tests/support/recordings.hpp"

#include "core/profile/profile_file.hpp"
#include "core/record/spool_reader.hpp"
#include "core/support/error.hpp"

namespace lanescope::test {

fs::path in_project(const fs::path& path) { return LANESCOPE_SOURCE_DIR / path; }
fs::path recorded(const fs::path& name) { return in_project("tests/data/recorded") / name; }
fs::path recorded_cubin() { return read_spool(recorded("spool")).cubins.begin()->second; }

Profile example(const std::string& name) {
  return load_profile(in_project("resources/examples") / (name + ".lanescope"));
}

const Profile& zoo() {
  static const Profile profile = load_profile(recorded("zoo.lanescope"));
  return profile;
}

std::size_t index_of_kernel(const Profile& profile, std::string_view symbol) {
  const auto kernel = std::ranges::find(profile.kernels, symbol, &Kernel::symbol);
  if (kernel == profile.kernels.end()) throw Error("The profile has no kernel {}.", symbol);
  return kernel - profile.kernels.begin();
}

const Kernel& kernel_named(const Profile& profile, std::string_view symbol) {
  return profile.kernels[index_of_kernel(profile, symbol)];
}

}  // namespace lanescope::test
