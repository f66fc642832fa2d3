#pragma once

#include <tuple>

#include "core/spool/checkpoint.hpp"

namespace lanescope::collector {

// This process's folder in the spool. A write that fails leaves the earlier file, and never disturbs the program.
class SpoolWriter {
 public:
  // The copies of a module's sources. That of a file that could not be read is empty.
  using SourceCopies = std::vector<std::filesystem::path>;

  explicit SpoolWriter(const std::filesystem::path& spool);

  // A JIT compiler may delete or reuse its source as soon as the module is loaded. This shares no state with the rest.
  SourceCopies copy_sources(const std::vector<std::string>& paths);

  [[nodiscard]] bool write_cubin(CubinId id, std::string_view bytes, const SourceCopies& sources) const;
  void write_checkpoint(const spool::Checkpoint& checkpoint) const;
  void write_progress(const spool::Progress& progress);

 private:
  std::filesystem::path copy_source(const std::string& path);
  [[nodiscard]] bool replace(const std::filesystem::path& name, std::string_view bytes) const;

  std::filesystem::path folder_;
  spool::Progress progress_;
  std::map<std::tuple<std::string, std::filesystem::file_time_type, std::uintmax_t>, std::filesystem::path> copies_;
};

}  // namespace lanescope::collector
