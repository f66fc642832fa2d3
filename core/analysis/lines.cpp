#include "core/analysis/lines.hpp"

#include <format>
#include <set>
#include <utility>

#include "core/support/text.hpp"

namespace lanescope {
namespace {

// `choose` gets a location's own place and what was chosen for its call site.
template <typename Choose>
std::vector<Line> group_into_lines(const KernelCounts& counts, Inlining inlining, Choose choose) {
  const Code& code = counts.kernel().code;
  std::map<std::optional<Place>, std::vector<std::uint32_t>> groups;
  std::vector<std::optional<Place>> chosen;
  std::vector<std::vector<std::uint32_t>*> group_of;
  for (const Location& location : code.locations) {
    const std::optional<Place> caller = location.inlined_at == no_location ? std::nullopt : chosen[location.inlined_at];
    chosen.push_back(choose(Place{location.file, location.line}, caller));
    group_of.push_back(&groups[chosen.back()]);
  }
  std::vector<std::uint32_t>& without_line = groups[std::nullopt];
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const std::int32_t location = inlining == Inlining::written ? code.location[i] : counts.routines().location_of(i);
    (location == no_location ? without_line : *group_of[location]).push_back(i);
  }

  std::vector<Line> lines;
  for (auto& [place, instructions] : groups) {
    if (instructions.empty()) continue;
    const Counts sum = counts.of(instructions);
    lines.push_back({place, std::move(instructions), sum});
  }
  return lines;
}

std::optional<Place> place_at(const Code& code, std::int32_t at) {
  return at == no_location ? std::nullopt : std::optional(Place{code.locations[at].file, code.locations[at].line});
}

}  // namespace

std::vector<Place> chain_of(const Code& code, std::uint32_t instruction) {
  std::vector<Place> chain;
  for (std::int32_t at = code.location[instruction]; at != no_location; at = code.locations[at].inlined_at) {
    chain.push_back({code.locations[at].file, code.locations[at].line});
  }
  return chain;
}

std::optional<Place> place_of(const Code& code, std::uint32_t instruction) {
  return place_at(code, code.location[instruction]);
}

std::int32_t own_location_of(const Code& code, std::uint32_t instruction, const Profile& profile) {
  for (std::int32_t at = code.location[instruction]; at != no_location; at = code.locations[at].inlined_at) {
    if (!is_library_header(profile.sources[code.locations[at].file].path)) return at;
  }
  return code.location[instruction];
}

std::optional<Place> own_place_of(const Code& code, std::uint32_t instruction, const Profile& profile) {
  return place_at(code, own_location_of(code, instruction, profile));
}

std::optional<Place> own_place_near(const Code& code, std::uint32_t instruction, const Profile& profile) {
  constexpr std::uint32_t max_distance = 256;
  for (std::uint32_t distance = 0; distance <= std::min(instruction, max_distance); ++distance) {
    const std::optional<Place> place = own_place_of(code, instruction - distance, profile);
    if (!place || function_at(code, instruction - distance) != function_at(code, instruction)) break;
    if (!is_library_header(profile.sources[place->file].path)) return distance > 0 ? place : std::nullopt;
  }
  return std::nullopt;
}

std::vector<Line> lines_of(const KernelCounts& counts, const Profile& profile, Inlining inlining) {
  const auto is_library = [&](Place place) { return is_library_header(profile.sources[place.file].path); };
  return group_into_lines(counts, inlining, [&](Place own, const std::optional<Place>& caller) -> std::optional<Place> {
    if (inlining == Inlining::written || !caller || is_library(*caller)) return own;
    return inlining == Inlining::callers || is_library(own) ? caller : own;
  });
}

std::vector<Line> lines_in_file(const KernelCounts& counts, std::uint32_t file, Inlining inlining) {
  return group_into_lines(counts, inlining, [&](Place own, const std::optional<Place>& caller) {
    return own.file == file && !(inlining == Inlining::callers && caller) ? own : caller;
  });
}

std::vector<Line> calling_lines_in_file(const KernelCounts& counts, std::uint32_t file) {
  const Code& code = counts.kernel().code;
  std::map<Place, std::vector<std::uint32_t>> called;
  std::set<Place> with_own_code;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    bool innermost = true;
    for (const Place& place : chain_of(code, i)) {
      if (place.file != file) continue;
      if (std::exchange(innermost, false)) {
        with_own_code.insert(place);
      } else if (std::vector<std::uint32_t>& instructions = called[place];
                 instructions.empty() || instructions.back() != i) {
        instructions.push_back(i);
      }
    }
  }
  std::vector<Line> lines;
  for (const auto& [place, instructions] : called) {
    if (!with_own_code.contains(place)) lines.push_back({place, instructions, counts.of(instructions), true});
  }
  return lines;
}

std::vector<std::uint32_t> files_of(const Kernel& kernel, const Profile& profile) {
  std::vector<std::uint32_t> files;
  std::set<std::uint32_t> seen;
  for (const Location& location : kernel.code.locations) {
    if (seen.insert(location.file).second) files.push_back(location.file);
  }
  std::ranges::stable_partition(files,
                                [&](std::uint32_t file) { return !is_library_header(profile.sources[file].path); });
  return files;
}

bool is_library_header(std::string_view path) {
  constexpr std::array folders{"/include/c++/",  "-linux/include/", "/site-packages/",   "/dist-packages/",
                               "/include/cute/", "/include/cuda/",  "/include/cutlass/", "/cub/cub/",
                               "/include/cub/",  "/thrust/thrust/", "/include/thrust/",  "/Kokkos_",
                               "/.julia/",       "/share/julia/",   "/julia/stdlib/"};
  const auto has = [&](std::string_view part) { return path.contains(part); };
  const bool is_of_julias_base = path.ends_with(".jl") && !path.starts_with('/');  // those have no folder
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") || is_of_julias_base ||
         (has("/include/") && (path.starts_with("/usr/local/cuda") || path.starts_with("/opt/cuda/"))) ||
         std::ranges::any_of(folders, has);
}

std::string describe(const std::optional<Place>& place, const Profile& profile) {
  return place ? std::format("{}:{}", profile.sources[place->file].short_path, place->line) : "code without a line";
}

std::string describe_place(const Profile& profile, const Kernel& kernel, std::uint32_t instruction) {
  const std::optional<Place> place = own_place_of(kernel.code, instruction, profile);
  return place ? describe(place, profile) : std::format("offset {:04x}", kernel.code.offsets[instruction]);
}

std::string describe_chain(const Profile& profile, const Kernel& kernel, std::uint32_t instruction) {
  const std::vector<Location>& locations = kernel.code.locations;
  std::vector<std::string> places{describe_place(profile, kernel, instruction)};
  for (std::int32_t at = own_location_of(kernel.code, instruction, profile); at != no_location;) {
    at = locations[at].inlined_at;
    if (at != no_location && !is_library_header(profile.sources[locations[at].file].path)) {
      places.push_back(describe(Place{locations[at].file, locations[at].line}, profile));
    }
  }
  return join(places, ", called from ");
}

std::string_view code_on(const std::optional<Place>& place, const std::vector<SourceText>& texts) {
  constexpr std::size_t max_length = 160;
  return place ? trimmed(texts[place->file].line(place->line).value_or("")).substr(0, max_length) : "";
}

}  // namespace lanescope
