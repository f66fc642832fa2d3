// The real recordings in tests/data/recorded, which scripts/record-test-data makes.
#pragma once

#include "core/model/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope::test {

fs::path in_project(const fs::path& path);
fs::path recorded(const fs::path& name);
fs::path recorded_cubin();

const Profile& zoo();
Profile example(const std::string& name);
// By symbol. Throws if there is none.
std::size_t index_of_kernel(const Profile& profile, std::string_view symbol);
const Kernel& kernel_named(const Profile& profile, std::string_view symbol);

}  // namespace lanescope::test
