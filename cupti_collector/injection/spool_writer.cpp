#include "cupti_collector/injection/spool_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>
#include <cstdlib>

#include "cupti_collector/spool/checkpoint_json.hpp"

namespace lanescope::collector {

SpoolWriter::SpoolWriter(const std::filesystem::path& spool) {
  std::string name = spool / "process-XXXXXX";
  mkdtemp(name.data());
  folder_ = name;
  flock(open(name.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX);
}

void SpoolWriter::write_cubin(std::uint32_t crc, std::string_view bytes) const {
  replace(spool::cubin_file(crc), bytes);
}

void SpoolWriter::write_checkpoint(const spool::Checkpoint& checkpoint, std::uint64_t launches) const {
  std::string bytes;
  nlohmann::json::to_cbor(checkpoint, bytes);
  replace(spool::checkpoint_file, bytes);
  replace(spool::launches_file, std::to_string(launches));
}

void SpoolWriter::replace(const std::filesystem::path& name, std::string_view bytes) const {
  const std::filesystem::path draft = folder_ / "draft";
  std::FILE* file = std::fopen(draft.c_str(), "we");
  if (file == nullptr) return;
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written || std::rename(draft.c_str(), (folder_ / name).c_str()) != 0) {
    std::remove(draft.c_str());
  }
}

}  // namespace lanescope::collector
