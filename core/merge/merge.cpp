#include "core/merge/merge.hpp"

#include "core/support/error.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_problems = 50;

Spread spread_of_one(const Kernel& kernel, const std::string& process) {
  ProcessTotals totals;
  for (const ShapeCounts& counts : kernel.shapes) totals.add_measured(counts.columns);
  totals.add_extrapolated(kernel.extrapolated);
  return totals.spread(process);
}

}  // namespace

void Merger::add(Profile part, const std::string& name) {
  add_run(part.run);
  std::vector<std::uint32_t> files;
  files.reserve(part.sources.size());
  for (SourceFile& source : part.sources) files.push_back(builder_.add_source(std::move(source)));

  std::vector<std::optional<std::uint32_t>> kernels;
  for (Kernel& kernel : part.kernels) {
    sums_.add(kernel);
    kernel.device = builder_.add_device(part.devices[kernel.device]);
    for (Location& location : kernel.code.locations) location.file = files[location.file];
    if (kernel.spread.processes == 0) kernel.spread = spread_of_one(kernel, name);
    kernels.push_back(builder_.add_kernel(std::move(kernel)));
  }
  for (Note& note : part.notes) {
    note.kernel = kernels[note.kernel].value();
    if (note.file) note.file = files[*note.file];
    builder_.add_note(note);
  }
}

void Merger::add_run(const Run& run) {
  if (run_.merged == 0) run_ = {run.command, run.folder, run.date, run.recorded_by};
  run_.merged += std::max<std::uint64_t>(1, run.merged);
  run_.partial = run_.partial || run.partial;
  if (run_.exit_status == 0) run_.exit_status = run.exit_status;
  for (const std::string& problem : run.problems) {
    if (run_.problems.size() < max_problems && !std::ranges::contains(run_.problems, problem))
      run_.problems.push_back(problem);
  }
}

Profile Merger::finish() {
  Profile sum = builder_.finish(run_);
  check_profile(sum);
  return sum;
}

Profile merge_files(std::span<const fs::path> files, Profile (*load)(const fs::path&)) {
  constexpr std::size_t at_a_time = 4;
  Merger merger;
  try {
    while (!files.empty()) {
      std::vector<Profile> parts(std::min(at_a_time, files.size()));
      for_each_index(parts.size(), [&](std::size_t i) { parts[i] = load(files[i]); });
      for (std::size_t i = 0; i < parts.size(); ++i) merger.add(std::move(parts[i]), files[i].stem());
      files = files.subspan(parts.size());
    }
    return merger.finish();
  } catch (const PastLimit& error) {
    throw Error("The sum {}. Merge fewer profiles.", error.what());
  }
}

}  // namespace lanescope
