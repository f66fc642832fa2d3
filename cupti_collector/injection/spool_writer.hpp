#pragma once

#include "cupti_collector/spool/checkpoint.hpp"

namespace lanescope::collector {

// This process's folder in the spool. A write that fails leaves the earlier file, and never disturbs the program.
class SpoolWriter {
 public:
  explicit SpoolWriter(const std::filesystem::path& spool);

  void write_cubin(std::uint32_t crc, std::string_view bytes) const;
  void write_checkpoint(const spool::Checkpoint& checkpoint, std::uint64_t launches) const;

 private:
  void replace(const std::filesystem::path& name, std::string_view bytes) const;

  std::filesystem::path folder_;
};

}  // namespace lanescope::collector
