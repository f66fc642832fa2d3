#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace lanescope {

struct ZipEntry {
  std::string name;
  std::string bytes;
};

std::string pack_zip(const std::vector<ZipEntry>& entries);

// Reads an archive in memory, on one thread at a time. Throws std::runtime_error if it is damaged.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes);

  [[nodiscard]] std::uint64_t unpacked_size() const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace lanescope
