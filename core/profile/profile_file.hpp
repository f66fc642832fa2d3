// The .lanescope file, as docs/file-format.md describes it.
#pragma once

#include "core/model/profile.hpp"
#include "core/support/files.hpp"

namespace lanescope {

constexpr std::string_view profile_extension = ".lanescope";

std::string encode_profile(const Profile& profile);
// `name` is for messages. A profile that comes back is consistent: every index in it is in range.
Profile decode_profile(std::string_view bytes, const std::string& name);

// A file that is too large, or no profile, is refused before it is read.
std::string read_profile_file(const fs::path& path);

inline Profile load_profile(const fs::path& path) { return decode_profile(read_profile_file(path), path); }
// Throws if the place cannot be written, or holds something other than a profile: a slip of -o must not cost a source.
void check_profile_replaceable(const fs::path& path);
void save_profile(const Profile& profile, const fs::path& path);
// False too for a file that is no profile.
bool has_notes(const fs::path& path);
// It stands for all of an encoded profile but its notes.
using Fingerprint = std::size_t;
Fingerprint fingerprint_of(std::string_view bytes);

// Replaces the notes in a file, unless someone has changed those or recorded over it since it was opened.
void save_notes(Fingerprint opened, const std::vector<Note>& before, const std::vector<Note>& notes,
                const fs::path& path);

}  // namespace lanescope
