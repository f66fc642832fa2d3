#include "core/record/trial.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>

#include "core/record/driver.hpp"
#include "core/record/spool_reader.hpp"
#include "core/record/toolkit.hpp"
#include "core/record/trial_kernel.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/processes.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

Command trial_command(const Command& options) {
  Command command{program_folder() / "lanescope", "trial"};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

struct TrialRun {
  std::string output;
  Columns counts;  // empty if it was not measured
  std::string why_not = "the kernel was not seen";
};

TrialRun run_with(const char* engine, std::size_t gpu) {
  const TemporaryFolder spool_folder;
  std::map<std::string, std::string> variables = collector_variables({.engine = engine});
  variables[spool::folder_variable] = spool_folder.path();
  TrialRun run{output_of(trial_command({"--launch-on", std::to_string(gpu)}), variables)};
  for (const KernelSums& kernel : read_spool(spool_folder.path()).sum.kernels) {
    if (!kernel.unmeasured.empty()) run.why_not = kernel.unmeasured.begin()->first;
    if (kernel.cubin) run.counts = kernel.shapes.at(0).functions.at(kernel.symbol);
  }
  return run;
}

std::uint64_t excess_wavefronts(const Columns& counts) {
  const auto sum = [&](Metric metric) { return std::reduce(counts[metric].begin(), counts[metric].end()); };
  return sum(Metric::shared_wavefronts) - sum(Metric::shared_wavefronts_ideal);
}

bool are_same(const Column& one, const Column& other) {
  const auto at = [](const Column& column, std::size_t i) { return i < column.size() ? column[i] : 0; };
  return std::ranges::all_of(std::views::iota(0UZ, std::max(one.size(), other.size())),
                             [&](std::size_t i) { return at(one, i) == at(other, i); });
}

// CUPTI may lack the permission to count, and then its run only gives the kernel's result.
std::optional<std::string> failure_on(std::size_t gpu) {
  try {
    const TrialRun reference = run_with(spool::engines::cupti, gpu);
    const TrialRun ours = run_with(spool::engines::blocks, gpu);
    const Column& threads = ours.counts[Metric::thread_instructions];
    if (threads.empty()) return ours.why_not;
    if (ours.output != reference.output) return "the kernel gave another result";
    if (!std::ranges::contains(threads, trial_kernel::threads_in_loop) ||
        excess_wavefronts(ours.counts) != trial_kernel::excess_wavefronts)
      return "the counts were wrong";
    for (const Metric metric : {Metric::thread_instructions, Metric::predicated_on}) {
      if (!reference.counts[metric].empty() && !are_same(ours.counts[metric], reference.counts[metric]))
        return "the counts were not those of CUPTI";
    }
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

// A cluster's nodes share their home folder.
fs::path file_of_results() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const fs::path folder =
      cache != nullptr && *cache != '\0' ? fs::path(cache) : fs::path(home != nullptr ? home : "/") / ".cache";
  return folder / "lanescope-trials" / std::format("{}-{}-{}", LANESCOPE_VERSION, host.data(), driver_version());
}

std::string kinds_that_passed(const std::vector<Trial>& trials) {
  return join(trials | std::views::filter([](const Trial& trial) { return !trial.failure; }) |
                  std::views::transform(&Trial::gpu),
              " ");
}

}  // namespace

std::vector<Trial> run_trials(bool even_on_tested_kinds, const std::function<void(const std::string&)>& on_start) {
  std::vector<Trial> trials;
  const std::string kinds = output_of(trial_command({"--list"}));
  for (const auto [gpu, kind] : std::views::enumerate(split(trimmed(kinds), '\n'))) {
    if (std::ranges::contains(trials, kind, &Trial::gpu) ||
        (spool::tested_gpus.contains(kind) && !even_on_tested_kinds))
      continue;
    on_start(std::string(kind));
    trials.emplace_back(std::string(kind), failure_on(gpu));
  }
  try {
    fs::create_directories(file_of_results().parent_path());
    replace_file(file_of_results(), kinds_that_passed(trials));
  } catch (const std::exception&) {
    return trials;  // they will be run again
  }
  return trials;
}

std::string gpus_that_have_passed(const std::function<void(const std::string&)>& on_start) {
  try {
    std::error_code ignored;
    return fs::exists(file_of_results(), ignored) ? read_file(file_of_results())
                                                  : kinds_that_passed(run_trials(false, on_start));
  } catch (const Error&) {
    return {};  // the recording will show what is wrong with the GPU
  }
}

}  // namespace lanescope
