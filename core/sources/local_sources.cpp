#include "core/sources/local_sources.hpp"

namespace lanescope {

PathMappings::value_type mapping_between(fs::path recorded, fs::path local) {
  recorded = recorded.lexically_normal();
  while (recorded.filename() == local.filename() && recorded.parent_path().has_filename()) {
    recorded = recorded.parent_path();
    local = local.parent_path();
  }
  return {recorded, local};
}

std::optional<fs::path> find_locally(const fs::path& recorded, const PathMappings& mappings) {
  std::optional<fs::path> found;  // of two that fit, the longer comes later
  for (const auto& [from, to] : mappings) {
    const fs::path rest = recorded.lexically_normal().lexically_relative(from);
    if (rest.empty() || *rest.begin() == "..") continue;
    fs::path local = rest == "." ? to : to / rest;
    if (std::error_code ignored; fs::is_regular_file(local, ignored)) found = std::move(local);
  }
  return found;
}

std::map<std::uint32_t, fs::path> add_local_sources(Profile& profile, const PathMappings& mappings) {
  std::map<std::uint32_t, fs::path> found;
  for (std::uint32_t file = 0; file < profile.sources.size(); ++file) {
    SourceFile& source = profile.sources[file];
    const std::optional<fs::path> local = source.bytes ? std::nullopt : find_locally(source.path, mappings);
    std::error_code error;
    const std::uintmax_t size = local ? fs::file_size(*local, error) : 0;
    if (!local || error || size > max_source_bytes) continue;
    std::string bytes = read_start_of(*local, size);
    if (bytes.size() != size) continue;
    source.bytes = std::move(bytes);
    found[file] = *local;
  }
  return found;
}

}  // namespace lanescope
