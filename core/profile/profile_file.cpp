#include "core/profile/profile_file.hpp"

#include <mutex>

#include "common/json.hpp"
#include "core/profile/kernel_entry.hpp"
#include "core/profile/limits.hpp"
#include "core/profile/source_text.hpp"
#include "core/profile/zip_archive.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"
#include "cupti_collector/spool/records_json.hpp"

namespace lanescope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, command, folder, date, recorded_by, exit_status, partial, problems,
                                                merged)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, kernel, file, from, to, text)
// What the index holds of a kernel. Its code and counts are in an entry of their own.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Kernel, symbol, cubin, device, resources, debug_build, unmeasured,
                                                spread)

namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr std::string_view zip_signature = "PK\3\4";
constexpr const char* index_entry = "index.json";
constexpr const char* notes_entry = "notes.json";

std::string kernel_entry(std::size_t index) { return fmt::format("kernels/{}.json", index); }
std::string source_entry(std::size_t index) { return fmt::format("sources/{}", index); }

json json_in(const ZipReader& archive, const char* entry) {
  const std::string text = archive.read(entry);
  check_nesting(text);
  return json::parse(text);
}

json index_of(const Profile& profile) {
  json index{{"format", "lanescope"},      {"version", format_version},  {"run", profile.run},
             {"devices", profile.devices}, {"kernels", profile.kernels}, {"sources", json::array()}};
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    json& shapes = index["kernels"][i]["shapes"] = json::array();
    for (const ShapeCounts& counts : profile.kernels[i].shapes) shapes.push_back(counts.shape);
  }
  for (const SourceFile& source : profile.sources) {
    index["sources"].push_back({{"path", source.path},
                                {"stored", source.bytes.has_value()},
                                {"changed_since_build", source.changed_since_build}});
  }
  return index;
}

std::vector<Note> notes_in(const ZipReader& archive) {
  return archive.has(notes_entry) ? json_in(archive, notes_entry).get<std::vector<Note>>() : std::vector<Note>();
}

Profile read_entries(const json& index, const ZipReader& archive) {
  check_limit(index.at("kernels").size(), max_kernels, "kernels");
  check_limit(index.at("sources").size(), max_sources, "sources");
  Profile profile{index.at("run"), index.at("devices"), {}, index.at("kernels")};
  for (const json& source : index.at("sources")) {
    std::optional<std::string> bytes;
    if (source.at("stored")) bytes = archive.read(source_entry(profile.sources.size()));
    profile.sources.push_back({source.at("path"), std::move(bytes), source.at("changed_since_build")});
  }
  shorten_paths(profile.sources);

  std::mutex archive_mutex;
  const auto read_entry = [&](const std::string& name) {
    const std::scoped_lock lock(archive_mutex);
    return archive.read(name);
  };
  for_each_index(profile.kernels.size(), [&](std::size_t i) {
    Kernel& kernel = profile.kernels[i];
    for (const json& shape : index.at("kernels").at(i).at("shapes")) kernel.shapes.push_back({shape});
    decode_kernel_entry(read_entry(kernel_entry(i)), kernel);
  });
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
  entries[0] = {index_entry, json_text(index_of(profile))};
  for_each_index(profile.kernels.size(), [&](std::size_t i) {
    entries[1 + i] = {kernel_entry(i), encode_kernel_entry(profile.kernels[i])};
  });
  for (std::size_t i = 0; i < profile.sources.size(); ++i) {
    if (const auto& bytes = profile.sources[i].bytes) entries.push_back({source_entry(i), *bytes});
  }
  if (!profile.notes.empty()) entries.push_back({notes_entry, json_text<json>(profile.notes)});
  return pack_zip(entries);
}

Profile decode_profile(std::string_view bytes, const std::string& name) {
  check_signature(bytes, name);
  try {
    const ZipReader archive(bytes);
    check_limit(archive.unpacked_size(), max_profile_bytes, "unpacked bytes");
    const json index = json_in(archive, index_entry);
    if (index.at("format") != "lanescope") throw std::runtime_error("it is another program's file");
    if (const int version = index.at("version"); version > format_version) {
      throw Error("{} was written by a newer Lanescope (format {}; this one reads up to {}). Update Lanescope.", name,
                  version, format_version);
    }
    return read_entries(index, archive);
  } catch (const Error&) {
    throw;
  } catch (const PastLimit& error) {
    throw too_large(name, error);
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
  const bool is_profile = start.starts_with(zip_signature) && start.find(index_entry) != std::string::npos;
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
  replace_file(path, pack_zip({{notes_entry, json_text<json>(notes)}}, bytes));
}

}  // namespace lanescope
