#include "core/causes/words.hpp"

#include <fmt/format.h>

#include "core/analysis/lines.hpp"

namespace lanescope {
namespace {

constexpr std::array<KindWords, 12> kind_words{{
    {"partial_warp", "partial warps", "The block size leaves a part of each block's last warp empty.",
     "the block size leaves their slots empty", "Make the block size a multiple of 32."},
    {"early_exit", "early exit", "Some threads end here, and their warps run on without them.",
     "they have ended at {}, and the warp runs on without them",
     "Launch only as many threads as there is work, or first gather the work into a list, so that it fills whole "
     "warps."},
    {"branch", "divergent branch", "The threads of a warp go different ways here, and the warp runs each way in turn.",
     "they went the other way at the branch on {}",
     "Let a warp's threads agree: group the data by case, or branch on the warp's index. Or move the costly work out "
     "of the branch."},
    {"loop", "uneven loop", "The threads of a warp leave this loop at different times, and wait for the last.",
     "they have left the loop on {} and wait for the warp's longest trip",
     "Give a warp's threads similar trip counts: sort or group the work by length, or let a whole warp share one long "
     "item."},
    {"unknown", "unknown cause", "Threads are missing from here on, but the counts show no jump that split their warp.",
     "the counts do not show why", "Check that the profile has its SASS. If it has, please report this."},
    {"predication", "predicated work",
     "Threads for which this condition is false still go through the instructions under it, with no effect.",
     "the condition on {} is false for them, so they go through the instructions with no effect",
     "Gather the threads that have work into the same warps, so that the other warps can skip it."},
    {"bank_conflict", "bank conflict", "A warp's threads want different words of one bank, and take turns.", "",
     "Give neighbouring threads neighbouring words, or make the stride odd, as by padding a tile's rows by one."},
    {"scattered_access", "scattered access",
     "A warp's addresses lie apart, and memory moves whole sectors of 32 bytes.", "",
     "Give neighbouring threads neighbouring, aligned addresses: keep an array for each field, or go through a tile in "
     "shared memory."},
    {"local_memory", "local memory", "Data that could be in registers lives in memory.", "",
     "Index a thread's arrays with constants only, as by unrolling. If registers spill (nvcc -Xptxas -v), allow more "
     "of them."},
    {"low_occupancy", "low occupancy", "Few warps are resident, so there is little to run while one waits for memory.",
     "",
     "If the kernel waits for memory, use less of what limits it. One that keeps its schedulers busy gains nothing."},
    {"small_grid", "small grid", "The grid has fewer blocks than the GPU has multiprocessors.", "",
     "Launch more and smaller blocks, batch several launches into one, or run them side by side on streams."},
    {"replay", "replayed instructions", "Instructions are issued more often than they are executed.", "",
     "If constant misses explain it, keep the constants of a hot loop within a few kilobytes."},
}};

}  // namespace

const KindWords& words_for(CauseKind kind) { return kind_words.at(static_cast<std::size_t>(kind)); }

std::string_view unit_of(Topic topic) {
  return std::array{"thread slot", "wavefront", "sector", "warp instruction"}.at(static_cast<std::size_t>(topic));
}

std::string_view remedy_for(const Cause& cause) {
  if (!cause.leaves_no_thread) return words_for(cause.kind).remedy;
  return "No thread needed these instructions in this run. If that always holds, decide it at compile time, as with a "
         "template parameter.";
}

std::string describe_place(const Profile& profile, const Kernel& kernel, std::uint32_t instruction) {
  const std::optional<Place> place = own_place_of(kernel.code, instruction, profile);
  return place ? describe(place, profile) : fmt::format("offset {:04x}", kernel.code.offsets[instruction]);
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
  return fmt::format("{}", fmt::join(places, ", called from "));
}

}  // namespace lanescope
