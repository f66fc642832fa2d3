#include "core/import/importer.hpp"

#include <format>
#include <fstream>

#include "core/import/ncu_callees.hpp"
#include "core/import/ncu_report.hpp"
#include "core/import/page_translator.hpp"
#include "core/model/symbol_names.hpp"
#include "core/profile/limits.hpp"
#include "core/profile/profile_file.hpp"
#include "core/support/error.hpp"

namespace lanescope {
namespace {

constexpr std::uintmax_t max_csv_bytes = std::uintmax_t{4} << 30;

Profile import_report(const ImportRequest& request) {
  const NcuReport report(request.file);
  PageTranslator translator(request, {.files = report.sources()});
  for (const auto& [launch, details] : report.launches()) translator.add(launch, details);
  return translator.finish(report.without_counts());
}

Profile import_csv(const ImportRequest& request) {
  if (std::error_code ignored; fs::exists(request.file, ignored) && fs::file_size(request.file) > max_csv_bytes) {
    throw Error("It is larger than the limit of {} GiB. Export fewer launches.", max_csv_bytes >> 30);
  }
  const std::string csv = read_file(request.file);
  NcuPage page = read_source_page(csv);
  join_callees(page.launches, looks_like_a_kernel);
  const std::vector<std::string_view> doubtful =
      page.has_lines ? std::vector<std::string_view>() : drop_echoes(page.launches);
  PageTranslator translator(request, {.lines = std::move(page.source_lines)});
  for (const NcuLaunch& launch : page.launches) translator.add(launch, {});
  Profile profile = translator.finish(page.without_counts);
  if (!doubtful.empty() && profile.sources.empty()) {
    profile.run.problems.push_back(
        std::format("Pairs of equal tables, as for {}, were taken for one launch: Nsight Compute prints a launch twice "
                    "if it has line information. Import the .ncu-rep to be sure of the number.",
                    short_name(std::string(doubtful.front()))));
  }
  if (page.has_lines && csv.contains("No lineinfo available")) {
    profile.run.problems.emplace_back(
        "Kernels without line information are missing from this form of the CSV. Import the .ncu-rep, or the CSV from "
        "--print-source sass.");
  } else if (!page.without_rows.empty()) {
    profile.run.problems.push_back(
        std::format("No table could be read for {}, so these are missing. Use the CSV as ncu printed it.",
                    list_kernel_names(page.without_rows)));
  }
  return profile;
}

bool is_pipe(const fs::path& file) {
  std::error_code ignored;
  return fs::is_fifo(file, ignored) || fs::is_socket(file, ignored);
}

// The readers, and ncu, need a file. It is named for what it holds.
fs::path save_pipe(const fs::path& pipe, const TemporaryFolder& folder) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::string bytes;
  std::string piece(piece_bytes, '\0');
  for (std::ifstream in(pipe, std::ios::binary); in.read(piece.data(), piece_bytes).gcount() > 0;) {
    bytes.append(piece, 0, in.gcount());
    if (bytes.size() > max_csv_bytes)
      throw Error("{} gives more than the limit of {} GiB. Save it in a file.", pipe.string(), max_csv_bytes >> 30);
  }
  const char* ending = bytes.starts_with("PK")               ? ".lanescope"
                       : bytes.starts_with(report_signature) ? ".ncu-rep"
                                                             : ".csv";
  fs::path file = folder.path() / (std::string("input") + ending);
  replace_file(file, bytes);
  return file;
}

}  // namespace

Profile import_profile(const ImportRequest& request) {
  if (is_pipe(request.file))
    return import_profile({save_pipe(request.file, TemporaryFolder()), request.cubin, request.source_folder});
  try {
    const std::string start = read_start_of(request.file, report_signature.size());
    if (start.starts_with("\xFF\xFE")) throw Error("It is in UTF-16, as PowerShell saves output. Save it as UTF-8.");
    const bool is_report = start == report_signature || request.file.extension().string().starts_with(".ncu-rep");
    Profile profile = is_report ? import_report(request) : import_csv(request);
    check_profile(profile);
    return profile;
  } catch (const PastLimit& error) {
    throw Error("{} {}. Export fewer launches.", request.file.string(), error.what());
  } catch (const std::exception& error) {
    throw Error("Cannot import {}. {}", request.file.string(), error.what());
  }
}

bool is_imported(const fs::path& file) {
  return file.extension() == ".csv" || file.extension() == ".CSV" || file.extension().string().starts_with(".ncu-rep");
}

Profile load_or_import(const fs::path& file) {
  if (is_pipe(file)) return load_or_import(save_pipe(file, TemporaryFolder()));
  return is_imported(file) ? import_profile({file}) : load_profile(file);
}

}  // namespace lanescope
