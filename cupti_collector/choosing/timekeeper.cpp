#include "cupti_collector/choosing/timekeeper.hpp"

namespace lanescope::collector {
namespace {

// From here on, one launch fewer hardly changes the counts, whatever it does.
constexpr std::uint64_t many_launches = 16;
constexpr std::uint64_t launches_with_exact_time = 64;
constexpr Seconds jitter{20e-6};

Repeats& repeats_of(Batch& batch) { return batch.is_graph ? batch.replays : batch.launches.front().stratum().repeats; }

// It takes launches 2, 5, 17, 65 and so on.
bool take_if_due(Repeats& repeats) {
  if (repeats.launches < repeats.next_timed) return false;
  repeats.next_timed = 4 * repeats.launches - 3;
  return true;
}

}  // namespace

bool Timekeeper::takes_from_counting(Batch& batch) {
  Repeats& repeats = repeats_of(batch);
  // The same arguments may point to other data each time, as in a breadth-first search.
  const bool times_differ = repeats.longest > 2 * repeats.shortest.value_or(repeats.longest) + jitter;
  ++repeats.launches;
  const bool is_dispensable =
      repeats.launches > many_launches ? repeats.counted > 0 : repeats.has_counted(batch.fingerprint) && !times_differ;
  return is_dispensable && take_if_due(repeats);
}

bool Timekeeper::joins_the_program(Batch& batch) {
  Repeats& repeats = repeats_of(batch);
  ++repeats.launches;
  return take_if_due(repeats);
}

bool Timekeeper::takes_spare(Batch& batch) {
  Repeats& repeats = repeats_of(batch);
  if (++repeats.launches < repeats.next_spare) return false;
  // The gaps are random, so that they cannot fall in step with the program's loops.
  repeats.next_spare = repeats.launches + 1 + random_() % (1 + repeats.launches / 8);
  return true;
}

bool Timekeeper::needs_exact_time(const Batch& batch) {
  return batch.launches.front().stratum().launches <= launches_with_exact_time;
}

bool Timekeeper::is_novel(Batch& batch) { return repeats_of(batch).is_novel(batch.fingerprint); }

void Timekeeper::note_counted(Batch& batch) {
  Repeats& repeats = repeats_of(batch);
  repeats.fingerprints[repeats.counted++ % repeats.fingerprints.size()] = batch.fingerprint;
}

void Timekeeper::learn(const Timing& counted) {
  Repeats& repeats = repeats_of(*counted.batch);
  repeats.shortest = std::min(repeats.shortest.value_or(counted.duration), counted.duration);
  repeats.longest = std::max(repeats.longest, counted.duration);
}

}  // namespace lanescope::collector
