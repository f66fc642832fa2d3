#include "core/analysis/number_columns.hpp"

#include "core/analysis/descriptions.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string count_text(bool is_measured, std::uint64_t count) {
  if (!is_measured) return "n/a";
  return count == 0 ? "" : grouped(count);
}

template <Metric Counted>
std::string count_of(const Counts& row) {
  return count_text(row[Counted].has_value(), row[Counted].value_or(0));
}

template <std::uint64_t (Counts::*Amount)() const, Metric Needed>
std::string amount_of(const Counts& row) {
  return count_text(row[Needed].has_value(), (row.*Amount)());
}

std::string working_threads(const Counts& row) { return describe_threads(row.threads_per_warp(row.working())); }

std::string conflict_ways(const Counts& row) {
  return row.excess_wavefronts() > 0 ? describe_ways(row.bank_conflicts())
                                     : count_text(row.was_measured(Topic::shared), 0);
}

std::string bytes_used(const Counts& row) {
  const Excess& excess = row.scattering();
  return excess.extra > 0 ? percent(Counts::ratio(excess.ideal, excess.taken()))
                          : count_text(row.was_measured(Topic::global), 0);
}

constexpr std::array<NumberColumn, 10> known_columns{{
    {"warp_instructions", "Executed", "Warp instructions, W: how often a warp ran this.",
     count_of<Metric::warp_instructions>},
    {"working", "Working",
     "Threads of a warp that work, on average: P ÷ W, where P counts those with a true predicate.", working_threads},
    {"predicated_off", "Pred. off", "Thread slots that are predicated off: T − P, where T counts the active threads.",
     amount_of<&Counts::predicated_off, Metric::predicated_on>},
    {"inactive", "Inactive", "Thread slots that are inactive: 32W − T.",
     amount_of<&Counts::inactive, Metric::thread_instructions>},
    {"divergent_branches", "Splits", "How often a jump split its warp.", count_of<Metric::divergent_branches>},
    {"shared_wavefronts", "Wavefronts", "Passes through shared memory. Each serves one word of every bank.",
     count_of<Metric::shared_wavefronts>},
    {"conflict", "Conflict", "Of the accesses with a bank conflict: their wavefronts ÷ the fewest that would do.",
     conflict_ways, Topic::shared},
    {"global_sectors", "Sectors", "Pieces of 32 bytes of global memory that the accesses touch.",
     count_of<Metric::global_sectors>},
    {"bytes_used", "Used", "Of the scattered accesses: the fewest sectors that would do ÷ their sectors.", bytes_used,
     Topic::global},
    {"local_sectors", "Local",
     "Pieces of 32 bytes of local memory: spilled registers, and arrays with a varying index.",
     count_of<Metric::local_sectors>},
}};

}  // namespace

std::span<const NumberColumn> all_columns() { return known_columns; }

NumberColumns columns_for(Topic topic, const NumberColumns& chosen) {
  NumberColumns columns;
  for (const NumberColumn& column : known_columns) {
    if (column.always_in == topic || std::ranges::count(chosen, &column) > 0) columns.push_back(&column);
  }
  return columns;
}

NumberColumns columns_named(const std::vector<std::string>& names) {
  NumberColumns columns;
  for (const NumberColumn& column : known_columns) {
    if (std::ranges::count(names, column.name) > 0) columns.push_back(&column);
  }
  return columns;
}

}  // namespace lanescope
