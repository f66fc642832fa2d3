#pragma once

#include <cstdint>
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

// The entries of `base` that are not replaced are copied as they are.
std::string pack_zip(const std::vector<ZipEntry>& entries, std::string_view base = {});

// Reads an archive in memory, on one thread at a time. Throws std::runtime_error if it is damaged.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes);

  [[nodiscard]] std::uint64_t unpacked_size() const;
  // Of the names and checksums of all entries but one.
  [[nodiscard]] std::size_t hash_without(std::string_view left_out) const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace lanescope
