#include "core/record/source_snapshots.hpp"

#include <sys/stat.h>

namespace lanescope {

SourceSnapshots::SourceSnapshots(const fs::path& only_under) {
  if (!only_under.empty()) allowed_prefix_ = fs::weakly_canonical(fs::absolute(only_under)) / "";
}

std::uint32_t SourceSnapshots::index_of(const CompiledFile& file, const fs::path& copy, CubinId cubin) {
  SourceFile source = snapshot(file, copy);
  source.path = fs::path(file.path).lexically_normal();
  const std::pair key(source.path, source.bytes || file.modified != 0 ? 0 : cubin);
  for (auto [known, end] = indices_.equal_range(key); known != end; ++known) {
    if (sources_[known->second] == source) return known->second;
  }
  sources_.push_back(std::move(source));
  return indices_.emplace(key, sources_.size() - 1)->second;
}

SourceFile SourceSnapshots::snapshot(const CompiledFile& file, const fs::path& copy) const {
  std::error_code error;
  if (!fs::weakly_canonical(fs::absolute(file.path, error), error).string().starts_with(allowed_prefix_)) return {};
  const fs::path path = fs::exists(copy, error) ? copy : fs::path(file.path);
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (!S_ISREG(status.st_mode) || size > max_source_bytes) return {};

  std::string bytes = read_start_of(path, size);
  if (bytes.size() != size) return {};
  const bool changed = (file.size != 0 && file.size != size) ||
                       (file.modified != 0 && file.modified != static_cast<std::uint64_t>(status.st_mtime));
  return {.bytes = std::move(bytes), .changed_since_build = changed};
}

}  // namespace lanescope
