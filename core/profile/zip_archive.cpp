#include "core/profile/zip_archive.hpp"

#include <zip.h>

#include <cstdlib>
#include <cstring>
#include <limits>

#include "core/profile/limits.hpp"

namespace lanescope {
namespace {

constexpr zip_uint32_t compression_level = 3;  // higher levels take several times as long and save a fifth

// Takes over `source` if it succeeds.
zip* open_zip(zip_source_t* source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  if (zip* archive = zip_open_from_source(source, flags, &error)) return archive;
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  zip_source_free(source);
  throw std::runtime_error(cause);
}

std::vector<zip_stat_t> entries_of(zip* archive) {
  std::vector<zip_stat_t> entries(zip_get_num_entries(archive, 0));
  for (std::size_t i = 0; i < entries.size(); ++i) zip_stat_index(archive, i, 0, &entries[i]);
  return entries;
}

}  // namespace

std::string pack_zip(const std::vector<ZipEntry>& entries, std::string_view base) {
  // libzip 1.7 frees the bytes of an archive that it has changed, even borrowed ones, so it gets a copy to keep.
  void* copy = base.empty() ? nullptr : std::memcpy(std::malloc(base.size()), base.data(), base.size());
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
      zip_source_buffer_create(copy, base.size(), 1, nullptr), zip_source_free);
  zip_source_keep(buffer.get());
  zip* archive = open_zip(buffer.get(), base.empty() ? ZIP_TRUNCATE : 0);
  for (const ZipEntry& entry : entries) {
    zip_source_t* content = zip_source_buffer(archive, entry.bytes.data(), entry.bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive, entry.name.c_str(), content, ZIP_FL_OVERWRITE);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, compression_level);
  }
  if (zip_close(archive) != 0) {
    const std::string cause = zip_strerror(archive);
    zip_discard(archive);
    throw std::runtime_error(cause);
  }

  zip_stat_t status;
  zip_source_stat(buffer.get(), &status);
  std::string bytes(status.size, '\0');
  zip_source_open(buffer.get());
  zip_source_read(buffer.get(), bytes.data(), bytes.size());
  zip_source_close(buffer.get());
  return bytes;
}

ZipReader::ZipReader(std::string_view bytes)
    : archive_(open_zip(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), ZIP_RDONLY | ZIP_CHECKCONS),
               zip_discard) {}

bool ZipReader::has(const std::string& name) const { return zip_name_locate(archive_.get(), name.c_str(), 0) >= 0; }

std::uint64_t ZipReader::unpacked_size() const {
  std::uint64_t sum = 0;
  for (const zip_stat_t& entry : entries_of(archive_.get()))
    sum += std::min(entry.size, std::numeric_limits<std::uint64_t>::max() - sum);
  return sum;
}

std::size_t ZipReader::hash_without(std::string_view left_out) const {
  std::string list;
  for (const zip_stat_t& entry : entries_of(archive_.get())) {
    if (entry.name != nullptr && entry.name != left_out) list += entry.name + (' ' + std::to_string(entry.crc));
  }
  return std::hash<std::string>()(list);
}

std::string ZipReader::read(const std::string& name) const {
  zip_stat_t status{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive_.get(), name.c_str(), 0), zip_fclose);
  if (file == nullptr || zip_stat(archive_.get(), name.c_str(), 0, &status) != 0) {
    throw std::runtime_error(name + ": " + zip_strerror(archive_.get()));
  }
  check_limit(status.size, max_entry_bytes, "bytes in one entry");
  std::string bytes(status.size, '\0');
  char past_end = 0;  // libzip compares the checksum only when a read meets the end
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(bytes.size()) ||
      zip_fread(file.get(), &past_end, 1) != 0) {
    throw std::runtime_error(name + " does not match its checksum");
  }
  return bytes;
}

}  // namespace lanescope
