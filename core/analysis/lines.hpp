// Groups instructions into source lines. An inlined instruction belongs to a chain of lines, so there are several ways.
#pragma once

#include "core/analysis/counts.hpp"
#include "core/sources/source_text.hpp"

namespace lanescope {

struct Place {
  std::uint32_t file = 0;
  std::uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

struct Line {
  std::optional<Place> place;  // none: the instructions that have no line
  std::vector<std::uint32_t> instructions;
  Counts counts;
  bool repeats_others = false;  // its instructions stand on other lines too
};

// An instruction's line, then its call sites, outwards.
std::vector<Place> chain_of(const Code& code, std::uint32_t instruction);
// The first of these.
std::optional<Place> place_of(const Code& code, std::uint32_t instruction);

// The innermost location in its chain that is not in a header of the toolkit or the system: what the user can change.
std::int32_t own_location_of(const Code& code, std::uint32_t instruction, const Profile& profile);
std::optional<Place> own_place_of(const Code& code, std::uint32_t instruction, const Profile& profile);

// For library code whose call site the compiler has not recorded, as with Julia: the user's last line before it.
std::optional<Place> own_place_near(const Code& code, std::uint32_t instruction, const Profile& profile);

// Where the cost of inlined code is shown.
enum class Inlining : std::uint8_t {
  written,  // on the line on which it is written
  own,      // likewise, but that of the toolkit's and the system's headers on the user's line that calls it
  callers,  // on the outermost of the user's lines
};

// Both are in the order of files and lines, and hold every instruction once.
std::vector<Line> lines_of(const KernelCounts& counts, const Profile& profile, Inlining inlining);
// Only by the lines of this file, so that a line holds what it calls in other files.
std::vector<Line> lines_in_file(const KernelCounts& counts, std::uint32_t file, Inlining inlining = Inlining::own);

// The lines of this file that only call inlined code of the same file, each with that code. They overlap.
std::vector<Line> calling_lines_in_file(const KernelCounts& counts, std::uint32_t file);

// The files that the kernel's code comes from: its own first, the toolkit's last.
std::vector<std::uint32_t> files_of(const Kernel& kernel, const Profile& profile);
bool is_library_header(std::string_view path);

// "spmv.cu:41", or "code without a line"
std::string describe(const std::optional<Place>& place, const Profile& profile);
// "util.cuh:8" in the user's own code, or "offset 01a0" if it has no line.
std::string describe_place(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);
// "util.cuh:8, called from main.cu:61"
std::string describe_chain(const Profile& profile, const Kernel& kernel, std::uint32_t instruction);
// The text on a line, trimmed, and not too long for a terminal.
std::string_view code_on(const std::optional<Place>& place, const std::vector<SourceText>& texts);

}  // namespace lanescope
