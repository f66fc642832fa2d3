// The .lanescope file, as docs/file-format.md describes it.
#pragma once

#include "core/profile/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

constexpr std::string_view profile_extension = ".lanescope";

std::string encode_profile(const Profile& profile);
// `name` is for messages. A profile that comes back is consistent: every index in it is in range.
Profile decode_profile(std::string_view bytes, const std::string& name);

Profile load_profile(const fs::path& path);
// Throws if the place cannot be written, or holds something other than a profile: a slip of -o must not cost a source.
void check_profile_replaceable(const fs::path& path);
void save_profile(const Profile& profile, const fs::path& path);
// False too for a file that is no profile.
bool has_notes(const fs::path& path);
// Replaces the notes in the file that `profile` came from, unless someone has changed those or recorded over it since.
void save_notes(const Profile& profile, const std::vector<Note>& before, const std::vector<Note>& notes,
                const fs::path& path);

}  // namespace lanescope
