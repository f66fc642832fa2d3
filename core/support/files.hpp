#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lanescope {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);
// Empty if the file cannot be read.
std::string read_start_of(const fs::path& path, std::size_t bytes);

bool write_all(int file, std::string_view bytes);

// Throws if `replace_file` is bound to fail, so that long work need not be done first.
void check_replaceable(const fs::path& path);
// Whatever happens, `path` holds either its old content or all of the new.
void replace_file(const fs::path& path, std::string_view bytes);

// A file's bytes, of which only those are read that are used. Throws with the cause alone.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

// The folder of the running program.
fs::path program_folder();

// A folder that only this user can enter, removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace lanescope
