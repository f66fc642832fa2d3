#include "core/profile/profile_file.hpp"

#include <format>
#include <mutex>
#include <ranges>

#include "core/json/reader.hpp"
#include "core/json/writer.hpp"
#include "core/model/stored_fields.hpp"
#include "core/profile/limits.hpp"
#include "core/profile/zip_archive.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

constexpr int format_version = 1;
constexpr std::string_view zip_signature = "PK\3\4";
constexpr const char* index_entry = "index.json";
constexpr const char* notes_entry = "notes.json";

std::string kernel_entry(std::size_t index) { return std::format("kernels/{}.json", index); }
std::string source_entry(std::size_t index) { return std::format("sources/{}", index); }

// What every version of the index starts with.
struct Header {
  std::string format = "lanescope";
  int version = format_version;
};

void fields(RecordOf<Header> auto& header, auto& json) {
  json.required("format", header.format);
  json.required("version", header.version);
}

struct ListedSource {
  std::string path;
  bool stored = false;
  bool changed_since_build = false;
};

void fields(RecordOf<ListedSource> auto& source, auto& json) {
  json.required("path", source.path);
  json.required("stored", source.stored);
  json.required("changed_since_build", source.changed_since_build);
}

struct Index {
  Profile profile;  // without sources, code and counts
  std::vector<ListedSource> sources;
};

void index_fields(auto& profile, auto& sources, auto& json) {
  json.required("run", profile.run);
  json.required("devices", profile.devices);
  json.required("kernels", profile.kernels);
  json.required("sources", sources);
}

void fields(Index& index, FieldReader& json) { index_fields(index.profile, index.sources, json); }

std::string encode_index(const Profile& profile) {
  std::vector<ListedSource> sources;
  sources.reserve(profile.sources.size());
  for (const SourceFile& source : profile.sources)
    sources.push_back({source.path, source.bytes.has_value(), source.changed_since_build});
  Json index;
  FieldWriter json(index);
  const Header header;
  fields(header, json);
  index_fields(profile, sources, json);
  return json_text(index);
}

struct KernelEntry {
  Code code;
  std::vector<Columns> counts;  // for each shape
  Columns extrapolated;
  Columns samples;
};

void fields(RecordOf<KernelEntry> auto& entry, auto& json) {
  fields(entry.code, json);
  json.required("counts", entry.counts);
  json.unless_empty("extrapolated", entry.extrapolated);
  json.unless_empty("samples", entry.samples);
}

std::string encode_kernel_entry(const Kernel& kernel) {
  KernelEntry entry{.code = kernel.code, .extrapolated = kernel.extrapolated, .samples = kernel.samples};
  for (const ShapeCounts& shape : kernel.shapes) entry.counts.push_back(shape.columns);
  return json_text(entry);
}

void decode_kernel_entry(const std::string& text, Kernel& kernel) {
  auto entry = JsonDocument(text).as<KernelEntry>();
  if (entry.counts.size() < kernel.shapes.size()) throw std::runtime_error("a shape's counts are missing");
  kernel.code = std::move(entry.code);
  for (auto [shape, columns] : std::views::zip(kernel.shapes, entry.counts)) shape.columns = std::move(columns);
  kernel.extrapolated = std::move(entry.extrapolated);
  kernel.samples = std::move(entry.samples);
}

std::vector<Note> notes_in(const ZipReader& archive) {
  if (!archive.has(notes_entry)) return {};
  return JsonDocument(archive.read(notes_entry)).as<std::vector<Note>>();
}

Profile read_entries(const JsonDocument& document, const ZipReader& archive) {
  check_limit(document.length_of("kernels"), max_kernels, "kernels");
  check_limit(document.length_of("sources"), max_sources, "sources");
  auto index = document.as<Index>();
  Profile profile = std::move(index.profile);
  for (const ListedSource& source : index.sources) {
    std::optional<std::string> bytes;
    if (source.stored) bytes = archive.read(source_entry(profile.sources.size()));
    profile.sources.push_back({source.path, std::move(bytes), source.changed_since_build});
  }
  shorten_paths(profile.sources);

  std::mutex archive_mutex;
  const auto read_entry = [&](const std::string& name) {
    const std::scoped_lock lock(archive_mutex);
    return archive.read(name);
  };
  for_each_index(profile.kernels.size(),
                 [&](std::size_t i) { decode_kernel_entry(read_entry(kernel_entry(i)), profile.kernels[i]); });
  profile.notes = notes_in(archive);
  if (profile.kernels.empty()) throw std::runtime_error("it has no kernel");
  check_profile(profile);
  return profile;
}

Error too_large(const std::string& name, const PastLimit& limit) {
  return Error("{} {}. Record a smaller part of the program.", name, limit.what());
}

void check_signature(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(zip_signature)) {
    throw Error("{} is not a Lanescope profile. To make one, run: lanescope record -- PROGRAM", name);
  }
}

}  // namespace

std::string encode_profile(const Profile& profile) {
  std::vector<ZipEntry> entries(1 + profile.kernels.size());
  entries[0] = {index_entry, encode_index(profile)};
  for_each_index(profile.kernels.size(),
                 [&](std::size_t i) { entries[1 + i] = {kernel_entry(i), encode_kernel_entry(profile.kernels[i])}; });
  for (std::size_t i = 0; i < profile.sources.size(); ++i) {
    if (const auto& bytes = profile.sources[i].bytes) entries.push_back({source_entry(i), *bytes});
  }
  if (!profile.notes.empty()) entries.push_back({notes_entry, json_text(profile.notes)});
  return pack_zip(entries);
}

Profile decode_profile(std::string_view bytes, const std::string& name) {
  check_signature(bytes, name);
  try {
    const ZipReader archive(bytes);
    check_limit(archive.unpacked_size(), max_profile_bytes, "unpacked bytes");
    const JsonDocument index(archive.read(index_entry));
    const auto [format, version] = index.as<Header>();
    if (format != Header().format) throw std::runtime_error("it is another program's file");
    if (version > format_version) {
      throw Error("{} was written by a newer Lanescope (format {}; this one reads up to {}). Update Lanescope.", name,
                  version, format_version);
    }
    return read_entries(index, archive);
  } catch (const Error&) {
    throw;
  } catch (const PastLimit& error) {
    throw too_large(name, error);
  } catch (const JsonTooDeep&) {
    throw too_large(name, {"levels of nesting", max_json_depth});
  } catch (const std::bad_alloc&) {
    throw Error("There is not enough memory for {}. Open it on a larger machine, or record a smaller part.", name);
  } catch (const std::exception& error) {
    throw Error("{} is damaged ({}). Copy it again from where it was made, or record again.", name, error.what());
  }
}

std::string read_profile_file(const fs::path& path) {
  if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
    if (fs::file_size(path) > max_profile_bytes) throw too_large(path, {"bytes", max_profile_bytes});
    if (const std::string start = read_start_of(path, zip_signature.size()); !start.empty())
      check_signature(start, path);
  }
  return read_file(path);
}

void check_profile_replaceable(const fs::path& path) {
  check_replaceable(path);
  const std::string start = read_start_of(path, 64);
  const bool is_profile = start.starts_with(zip_signature) && start.contains(index_entry);
  if (start.empty() || is_profile || path.extension() == profile_extension) return;
  throw Error("The profile would replace {}, which is not a profile. Give it another name with -o.", path.string());
}

void save_profile(const Profile& profile, const fs::path& path) { replace_file(path, encode_profile(profile)); }

bool has_notes(const fs::path& path) {
  try {
    return !notes_in(ZipReader(read_file(path))).empty();
  } catch (const std::exception&) {
    return false;
  }
}

Fingerprint fingerprint_of(std::string_view bytes) { return ZipReader(bytes).hash_without(notes_entry); }

void save_notes(Fingerprint opened, const std::vector<Note>& before, const std::vector<Note>& notes,
                const fs::path& path) {
  const std::string bytes = read_profile_file(path);
  if (const ZipReader archive(bytes); archive.hash_without(notes_entry) != opened || notes_in(archive) != before)
    throw Error("{} has changed since it was opened.", path.string());
  replace_file(path, pack_zip({{notes_entry, json_text(notes)}}, bytes));
}

}  // namespace lanescope
