#include "core/support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <format>
#include <fstream>
#include <random>

#include "core/support/error.hpp"

namespace lanescope {
namespace {

Error cannot_write(const fs::path& path, const char* cause) {
  return Error("Cannot write {}: {}. Choose another place, or put this one right.", path.string(), cause);
}

}  // namespace

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error) {
    std::string bytes = read_start_of(path, size);
    if (bytes.size() == size) return bytes;
    error.assign(errno, std::generic_category());
  }
  throw Error("Cannot read {}: {}. Check its name and permissions.", path.string(), error.message());
}

std::string read_start_of(const fs::path& path, std::size_t bytes) {
  std::string start(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(bytes));
  start.resize(file.gcount());
  return start;
}

void check_replaceable(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) throw cannot_write(path, error.message().c_str());
  if (fs::exists(target) && !fs::is_regular_file(target)) throw cannot_write(path, "it is not a regular file");
  // A rename would replace even a file that is read-only.
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) throw cannot_write(path, std::strerror(errno));
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) throw cannot_write(path, std::strerror(errno));
}

void replace_file(const fs::path& path, std::string_view bytes) {
  check_replaceable(path);
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / std::format(".lanescope-{:08x}.tmp", std::random_device()());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throw cannot_write(path, std::strerror(errno));
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(file, old.st_mode);

  const bool replaced = write_all(file, bytes) && fsync(file) == 0 && rename(draft.c_str(), target.c_str()) == 0;
  const int cause = errno;
  close(file);
  if (replaced) return;
  unlink(draft.c_str());
  throw cannot_write(path, std::strerror(cause));
}

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("{}", error.message());
  if (size == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw Error("{}", std::strerror(errno));
  start_ = mmap(nullptr, size_ = size, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  close(file);
  if (start_ == MAP_FAILED) throw Error("{}", std::strerror(cause));
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = fs::absolute(fs::temp_directory_path(error) / "lanescope-XXXXXX");
  if (error || mkdtemp(name.data()) == nullptr) {
    throw Error("Cannot make a temporary folder: {}. Set TMPDIR to a folder that you can write to.",
                error ? error.message() : std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lanescope
