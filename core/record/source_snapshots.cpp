#include "core/record/source_snapshots.hpp"

#include <sys/stat.h>

namespace lanescope {
namespace {

constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

}  // namespace

SourceSnapshots::SourceSnapshots(const fs::path& only_under) {
  if (!only_under.empty()) allowed_prefix_ = fs::weakly_canonical(fs::absolute(only_under)) / "";
}

std::uint32_t SourceSnapshots::index_of(const LineTable::File& file) {
  LineTable::File key = file;
  key.path = fs::path(file.path).lexically_normal();
  const auto [index, is_new] = indices_.try_emplace(key, sources_.size());
  if (is_new) {
    sources_.push_back(snapshot(file));
    sources_.back().path = key.path;
  }
  return index->second;
}

SourceFile SourceSnapshots::snapshot(const LineTable::File& file) const {
  std::error_code error;
  const fs::path real = fs::canonical(file.path, error);
  struct stat status {};
  if (error || !real.string().starts_with(allowed_prefix_) || stat(real.c_str(), &status) != 0) return {};
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (!S_ISREG(status.st_mode) || size > max_source_bytes) return {};

  std::string bytes = read_start_of(real, size);
  if (bytes.size() != size) return {};
  const bool changed = (file.size != 0 && file.size != size) ||
                       (file.modified != 0 && file.modified != static_cast<std::uint64_t>(status.st_mtime));
  return {.bytes = std::move(bytes), .changed_since_build = changed};
}

}  // namespace lanescope
