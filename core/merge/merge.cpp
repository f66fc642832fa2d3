#include "core/merge/merge.hpp"

#include "core/analysis/counts.hpp"
#include "core/import/importer.hpp"
#include "core/profile/source_text.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_problems = 50;

template <typename Thing>
std::uint32_t place_in(std::vector<Thing>& things, const Thing& thing) {
  const auto place = static_cast<std::uint32_t>(std::ranges::find(things, thing) - things.begin());
  if (place == things.size()) things.push_back(thing);
  return place;
}

template <typename Matches>
std::optional<std::uint32_t> find_in(const std::multimap<std::string, std::uint32_t>& places, const std::string& key,
                                     Matches matches) {
  const auto [first, end] = places.equal_range(key);
  const auto found = std::find_if(first, end, [&](const auto& place) { return matches(place.second); });
  return found == end ? std::nullopt : std::optional(found->second);
}

PerMetric<bool> metrics_of(const Kernel& kernel) {
  PerMetric<bool> measured;
  for (const ShapeCounts& counts : kernel.shapes) {
    for (const MetricName& name : metrics) measured[name.metric] |= !counts.columns[name.metric].empty();
  }
  return measured;
}

void add_to(Kernel& sum, const Kernel& part) {
  for (const auto& [shape, columns] : part.shapes) {
    ShapeCounts& entry = entry_for_block(sum.shapes, shape.block);
    entry.shape.add_launches(shape);
    add_columns(entry.columns, columns);
  }
  add_columns(sum.extrapolated, part.extrapolated);
  for (const auto& [reason, launches] : part.unmeasured) sum.unmeasured[reason] += launches;
  sum.spread.add(part.spread);
}

}  // namespace

void Merger::add(Profile part, const std::string& name) {
  add_run(part.run);
  std::vector<std::uint32_t> files;
  for (SourceFile& source : part.sources) {
    const auto known = find_in(sources_by_path_, source.path,
                               [&](std::uint32_t file) { return sum_.sources[file].bytes == source.bytes; });
    files.push_back(known.value_or(sum_.sources.size()));
    if (known) continue;
    sources_by_path_.emplace(source.path, files.back());
    sum_.sources.push_back(std::move(source));
  }

  std::vector<std::optional<std::uint32_t>> kernels;
  for (Kernel& kernel : part.kernels) {
    sums_.add(kernel);
    kernel.device = place_in(sum_.devices, part.devices[kernel.device]);
    for (Location& location : kernel.code.locations) location.file = files[location.file];
    if (kernel.code.size() == 0) {
      const auto [waiting, is_new] = unmeasured_.try_emplace({kernel.device, kernel.symbol}, kernel);
      if (!is_new) add_to(waiting->second, kernel);
      kernels.emplace_back();
      continue;
    }
    if (kernel.spread.processes == 0) {
      const Counts total = KernelCounts(kernel).total();
      kernel.spread =
          Spread::of_one(name, total.weighted(total.warp_instructions()), total.warp_execution_efficiency());
    }
    kernels.emplace_back(add_kernel(std::move(kernel)));
  }
  for (Note& note : part.notes) {
    note.kernel = kernels[note.kernel].value();
    if (note.file) note.file = files[*note.file];
    place_in(sum_.notes, note);
  }
}

void Merger::add_run(const Run& run) {
  Run& sum = sum_.run;
  if (sum.merged == 0) sum = {run.command, run.folder, run.date, run.recorded_by};
  sum.merged += std::max<std::uint64_t>(1, run.merged);
  sum.partial = sum.partial || run.partial;
  if (sum.exit_status == 0) sum.exit_status = run.exit_status;
  for (const std::string& problem : run.problems) {
    if (sum.problems.size() < max_problems) place_in(sum.problems, problem);
  }
}

std::uint32_t Merger::add_kernel(Kernel part) {
  const auto known = find_in(kernels_by_symbol_, part.symbol, [&](std::uint32_t index) {
    const Kernel& other = sum_.kernels[index];
    return other.device == part.device && other.cubin == part.cubin && other.code == part.code &&
           metrics_of(other) == metrics_of(part);
  });
  if (known) {
    add_to(sum_.kernels[*known], part);
    return *known;
  }
  kernels_by_symbol_.emplace(part.symbol, sum_.kernels.size());
  sum_.kernels.push_back(std::move(part));
  return sum_.kernels.size() - 1;
}

// A kernel that a process never measured has no code. If only one build has its name, it is that one.
Profile Merger::finish() {
  for (auto& [key, kernel] : unmeasured_) {
    const auto build = kernels_by_symbol_.find(kernel.symbol);
    if (kernels_by_symbol_.count(kernel.symbol) == 1 && sum_.kernels[build->second].device == kernel.device) {
      add_to(sum_.kernels[build->second], kernel);
    } else {
      sum_.kernels.push_back(std::move(kernel));
    }
  }
  shorten_paths(sum_.sources);
  check_profile(sum_);
  return std::move(sum_);
}

Profile merge_files(std::span<const fs::path> files) {
  constexpr std::size_t at_a_time = 4;
  Merger merger;
  try {
    while (!files.empty()) {
      std::vector<Profile> parts(std::min(at_a_time, files.size()));
      for_each_index(parts.size(), [&](std::size_t i) { parts[i] = load_or_import(files[i]); });
      for (std::size_t i = 0; i < parts.size(); ++i) merger.add(std::move(parts[i]), files[i].stem());
      files = files.subspan(parts.size());
    }
    return merger.finish();
  } catch (const PastLimit& error) {
    throw Error("The sum {}. Merge fewer profiles.", error.what());
  }
}

}  // namespace lanescope
