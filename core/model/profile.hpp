// The data model: what was measured, and nothing that can be worked out from it.
#pragma once

#include "core/model/launches.hpp"
#include "core/model/metrics.hpp"
#include "core/model/reasons.hpp"
#include "core/model/spread.hpp"
#include "core/model/time.hpp"

namespace lanescope {

// A hash of a cubin's bytes. It has 53 bits, which every JSON reader keeps.
using CubinId = std::uint64_t;

constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

// A source as the compiler saw it. Size and time are 0 if it did not say.
struct CompiledFile {
  std::string path;
  std::uint64_t modified = 0;
  std::uint64_t size = 0;
};

struct SourceFile {
  std::string path;
  std::optional<std::string> bytes;  // none: it could not be read, or was left out
  bool changed_since_build = false;
  std::string short_path;  // not stored: `shorten_paths` works it out once, as every line that is shown needs it

  bool operator==(const SourceFile&) const = default;
};

// Gives each the shortest tail of its path that no other has.
void shorten_paths(std::vector<SourceFile>& sources);

constexpr std::int32_t no_location = -1;

struct Location {
  std::uint32_t file = 0;  // in Profile::sources
  std::uint32_t line = 0;
  std::int32_t inlined_at = no_location;  // the call site: an earlier location
  std::string function;                   // the symbol of the function that was inlined there

  auto operator<=>(const Location&) const = default;
};

struct Function {
  std::string symbol;
  std::uint32_t first_instruction = 0;

  bool operator==(const Function&) const = default;
};

// The PTX that some instructions were made from. Both members are empty if it is not known.
struct Ptx {
  std::vector<std::string> lines;
  std::vector<std::uint32_t> line_of;  // for each instruction, from 1; 0 if it has none

  [[nodiscard]] std::vector<std::vector<std::uint32_t>> instructions_by_line() const;  // from 0

  bool operator==(const Ptx&) const = default;
};

// A kernel's instructions, followed by those of the separately compiled functions that it called.
struct Code {
  std::vector<std::uint32_t> offsets;  // they start again at 0 with each such function
  std::vector<std::string> sass;       // empty strings if it could not be disassembled
  std::vector<std::int32_t> location;  // in `locations`
  std::vector<Location> locations;
  std::vector<Function> functions;
  Ptx ptx;

  [[nodiscard]] std::size_t size() const { return offsets.size(); }
  // The instruction at this offset in the same section as `near`.
  [[nodiscard]] std::optional<std::uint32_t> instruction_at(std::uint32_t offset, std::uint32_t near) const {
    const std::uint32_t i = near - offsets[near] / instruction_bytes + offset / instruction_bytes;
    return i < size() && offsets[i] == offset ? std::optional(i) : std::nullopt;
  }
  [[nodiscard]] bool has_sass() const { return !sass.empty() && !sass.front().empty(); }
  bool operator==(const Code&) const = default;
};

struct ShapeCounts {
  Shape shape;
  Columns columns;  // as long as the code, or empty: not measured

  bool operator==(const ShapeCounts&) const = default;
};

struct Kernel {
  std::string symbol;
  std::optional<CubinId> cubin;
  std::uint32_t device = 0;  // in Profile::devices
  Resources resources;
  bool debug_build = false;
  Unmeasured unmeasured;
  std::vector<ShapeCounts> shapes;
  Code code;
  // An estimate of the three thread counts of the launches that were wanted but not measured. Empty if there are none.
  Columns extrapolated;
  Spread spread;
  Uncertainty uncertainty;
  Engines engines;
  Duration duration;
  Columns samples;                     // only its stalls; they are of all block shapes
  bool has_samples_of_copies = false;  // some were taken while it was being counted

  [[nodiscard]] bool is_extrapolated() const { return !extrapolated[Metric::warp_instructions].empty(); }
  // The few launches that are timed instead of counted are repeats, so they make nothing an estimate.
  [[nodiscard]] bool is_sampled() const {
    return is_extrapolated() && (unmeasured.empty() || launches_without_counts() > 0);
  }
  [[nodiscard]] std::uint64_t wanted_launches() const {
    std::uint64_t wanted = launches();
    for (const auto& [reason, count] : unmeasured) wanted -= is_by_choice(reason) ? std::min(wanted, count) : 0;
    return wanted;
  }
  [[nodiscard]] std::uint64_t launches() const { return sum_of(&Shape::launches); }
  [[nodiscard]] std::uint64_t measured_launches() const { return sum_of(&Shape::measured_launches); }
  // Whether its cost is unknown, although the user wanted it measured: it has no counts, had not finished, or ran an
  // unknown number of times.
  [[nodiscard]] bool is_missing() const {
    return std::ranges::any_of(unmeasured, [&](const Unmeasured::value_type& entry) {
      return hides_the_cost(entry.first) || (measured_launches() == 0 && !is_by_choice(entry.first));
    });
  }
  bool operator==(const Kernel&) const = default;

 private:
  [[nodiscard]] std::uint64_t launches_without_counts() const {
    std::uint64_t sum = 0;
    for (const auto& [reason, count] : unmeasured)
      sum += is_by_choice(reason) || reason == reasons::for_time.words ? 0 : count;
    return sum;
  }
  [[nodiscard]] std::uint64_t sum_of(std::uint64_t Shape::* field) const {
    std::uint64_t sum = 0;
    for (const ShapeCounts& counts : shapes) sum += counts.shape.*field;
    return sum;
  }
};

struct Run {
  std::vector<std::string> command;
  std::string folder;
  std::string date;  // ISO 8601, UTC
  std::string recorded_by;
  int exit_status = 0;
  bool partial = false;               // it was cut short, so the last launches may be missing
  std::vector<std::string> problems;  // each with cause and remedy
  std::uint64_t merged = 0;           // how many profiles it is the sum of, if it is one

  bool operator==(const Run&) const = default;
};

// The user's words on some lines or instructions of one kernel.
struct Note {
  std::uint32_t kernel = 0;
  std::optional<std::uint32_t> file;  // none: `from` and `to` are instructions, not lines
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::string text;

  bool operator==(const Note&) const = default;
};

struct Profile {
  Run run;
  std::vector<Device> devices;
  std::vector<SourceFile> sources;
  std::vector<Kernel> kernels;
  std::vector<Note> notes;

  bool operator==(const Profile&) const = default;
};

}  // namespace lanescope
