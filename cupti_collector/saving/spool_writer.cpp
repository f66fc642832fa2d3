#include "cupti_collector/saving/spool_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

#include "core/json/writer.hpp"
#include "core/spool/checkpoint_fields.hpp"

namespace lanescope::collector {
namespace {

namespace fs = std::filesystem;

// On a full disk no file can be made, but this one can still be renamed.
constexpr const char* fresh_file = "fresh";

// A write past `ulimit -f` would end the program with a signal.
bool may_write(std::uintmax_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

}  // namespace

SpoolWriter::SpoolWriter(const fs::path& spool) {
  std::string name = spool / "process-XXXXXX";
  mkdtemp(name.data());
  folder_ = name;
  flock(open(name.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX);
  std::error_code ignored;
  fs::create_directory(folder_ / spool::source_file(0, 0).parent_path(), ignored);
  std::ignore = replace(fresh_file, "");
}

SpoolWriter::SourceCopies SpoolWriter::copy_sources(const std::vector<std::string>& paths) {
  SourceCopies copies;
  copies.reserve(paths.size());
  for (const std::string& path : paths) copies.push_back(copy_source(path));
  return copies;
}

fs::path SpoolWriter::copy_source(const std::string& path) {
  std::error_code error;
  const fs::file_time_type modified = fs::last_write_time(path, error);
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size > max_source_bytes || !may_write(size)) return {};
  fs::path& copy = copies_[{path, modified, size}];
  if (!copy.empty()) return copy;

  const fs::path name = folder_ / "sources" / ("copy-" + std::to_string(copies_.size()));
  if (fs::copy_file(path, name, error)) {
    fs::last_write_time(name, modified, error);  // it tells whether the file has changed since the build
    return copy = name;
  }
  fs::remove(name, error);
  return {};
}

bool SpoolWriter::write_cubin(CubinId id, std::string_view bytes, const SourceCopies& sources) const {
  std::error_code ignored;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i].empty()) fs::create_symlink(sources[i].filename(), folder_ / spool::source_file(id, i), ignored);
  }
  return fs::exists(folder_ / spool::cubin_file(id), ignored) || replace(spool::cubin_file(id), bytes);
}

void SpoolWriter::write_checkpoint(const spool::Checkpoint& checkpoint) const {
  std::error_code ignored;
  if (replace(spool::checkpoint_file, json_text(checkpoint))) {
    fs::rename(folder_ / spool::stale_file, folder_ / fresh_file, ignored);
  } else {
    fs::rename(folder_ / fresh_file, folder_ / spool::stale_file, ignored);
  }
}

void SpoolWriter::write_progress(const spool::Progress& progress) {
  if (progress == progress_) return;
  const std::string text = std::to_string(progress.launches) + ' ' + std::to_string(progress.measured) + ' ' +
                           progress.slow.symbol + ' ' + progress.slow.why_not_rewritten;
  if (replace(spool::progress_file, text)) progress_ = progress;
}

bool SpoolWriter::replace(const fs::path& name, std::string_view bytes) const {
  const fs::path draft = folder_ / "draft";
  std::FILE* file = may_write(bytes.size()) ? std::fopen(draft.c_str(), "we") : nullptr;
  if (file == nullptr) return false;
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), (folder_ / name).c_str()) == 0) return true;
  std::remove(draft.c_str());
  return false;
}

}  // namespace lanescope::collector
