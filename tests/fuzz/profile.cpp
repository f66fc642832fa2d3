// The entries of a profile with null bytes between them, as hardly any change to a zip would pass its checksums.
#include "core/profile/profile_file.hpp"
#include "core/profile/zip_archive.hpp"
#include "core/support/text.hpp"
#include "tests/fuzz/fuzzing.hpp"

void lanescope::test::fuzz(std::string_view bytes) {
  constexpr std::array names{"index.json", "kernels/0.json", "sources/0", "notes.json", "kernels/1.json"};
  const std::vector<std::string_view> parts = split(bytes, '\0');
  std::vector<ZipEntry> entries;
  for (std::size_t i = 0; i < std::min(names.size(), parts.size()); ++i)
    entries.push_back({names[i], std::string(parts[i])});
  const Profile profile = decode_profile(pack_zip(entries), "");
  use(profile);
  Merger merger;
  for (const char* name : {"a", "b"}) merger.add(profile, name);
  use(merger.finish());
}
