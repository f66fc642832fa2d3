#include "core/sources/snapshot.hpp"

#include <sys/stat.h>

namespace lanescope {
namespace {

bool lies_under(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;
  const auto real = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, ignored), ignored); };
  return real(file).native().starts_with((real(folder) / "").native());
}

}  // namespace

SourceFile snapshot_of(const CompiledFile& file, const fs::path& copy, const fs::path& only_under) {
  SourceFile source{fs::path(file.path).lexically_normal()};
  if (!only_under.empty() && !lies_under(file.path, only_under)) return source;
  std::error_code ignored;
  const fs::path path = fs::exists(copy, ignored) ? copy : fs::path(file.path);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return source;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (!S_ISREG(status.st_mode) || size > max_source_bytes) return source;

  std::string bytes = read_start_of(path, size);
  if (bytes.size() != size) return source;
  source.bytes = std::move(bytes);
  source.changed_since_build = (file.size != 0 && file.size != size) ||
                               (file.modified != 0 && std::cmp_not_equal(file.modified, status.st_mtime));
  return source;
}

std::uint32_t add_snapshot(ProfileBuilder& builder, SourceFile snapshot, const CompiledFile& file, CubinId cubin) {
  const bool is_anonymous = !snapshot.bytes && file.modified == 0;
  const std::uint64_t variant = is_anonymous ? cubin : static_cast<std::uint64_t>(snapshot.changed_since_build);
  return builder.add_source(std::move(snapshot), variant);
}

}  // namespace lanescope
