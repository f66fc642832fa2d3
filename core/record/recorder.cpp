#include "core/record/recorder.hpp"

#include <chrono>
#include <format>
#include <ranges>

#include "core/model/kernel_pattern.hpp"
#include "core/record/driver.hpp"
#include "core/record/empty_run.hpp"
#include "core/record/output_name.hpp"
#include "core/record/program_check.hpp"
#include "core/record/recorded_profile.hpp"
#include "core/record/second_run.hpp"
#include "core/record/toolkit.hpp"
#include "core/record/trial.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// Each check comes before those that the user can do less about.
void check_request(const RecordRequest& request) {
  if (!request.sources_under.empty() && !fs::is_directory(request.sources_under))
    throw Error("--sources-under: there is no folder {}. Check its name.", request.sources_under.string());
  for (const std::string& pattern : {request.selection.kernel, request.selection.skip_kernel}) {
    const KernelPattern checked(pattern);
  }
  try {
    driver_version();
  } catch (const Error& error) {
    if (!shows_no_cuda(request.command)) throw;
    throw Error("{} Besides: {}", no_cuda_in(request.command[0]), error.what());
  }
}

void check_free_space(const fs::path& spool_folder) {
  constexpr std::uintmax_t least_bytes = 64 << 10;
  if (std::error_code ignored; fs::space(spool_folder, ignored).available >= least_bytes) return;
  throw Error("{} is full. Set TMPDIR to a folder with free space.", spool_folder.parent_path().string());
}

Ending run_to_its_end(Supervisor& supervisor, const RecordRequest& request, const fs::path& spool_folder,
                      const std::function<void()>& tick, const ReportProgress& report) {
  std::map<std::string, std::string> variables = collector_variables(request.selection);
  variables[spool::folder_variable] = spool_folder;
  ProgressReporter reporter(report);
  Ending ending = supervisor.run(find_program(request.command[0]), request.command, variables, [&] {
    if (!request.selection.counters) reporter.update(progress_in(spool_folder));
    tick();
  });

  // A process that a script has put in the background may not have got to CUDA yet.
  const auto grace_end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  ending.stopped |= supervisor.wait_for_orphans([&] {
    if (std::chrono::steady_clock::now() < grace_end) return true;
    if (!has_running_process(spool_folder)) return false;
    report("waiting for CUDA processes that the program left running; stop the recording to end them", true);
    return true;
  });
  return ending;
}

// Whatever goes wrong here, the first run's counts stay.
void repeat_for_counters(Supervisor& supervisor, RecordRequest request, spool::Checkpoint& first,
                         const ReportProgress& report) {
  try {
    report("running the program again, for hardware counters", true);
    request.selection.counters = true;
    const TemporaryFolder spool_folder;
    const Ending ending = run_to_its_end(supervisor, request, spool_folder.path(), [] {}, report);
    if (ending.status != 0)
      first.problems.push_back(
          std::format("The second run, for hardware counters, ended with status {}.", ending.status));
    add_second_run(first, read_spool(spool_folder.path()).sum);
  } catch (const std::exception& error) {
    first.problems.push_back(std::format("Hardware counters are missing. {}", error.what()));
  }
}

struct Measurement {
  Profile profile;
  bool is_flawed = false;  // so it should not replace an earlier profile
};

Measurement measure(const RecordRequest& request, const ReportProgress& report) {
  Run run{.command = request.command,
          .folder = fs::current_path(),
          .date = std::format("{:%Y-%m-%dT%H:%M:%SZ}",
                              std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())),
          .recorded_by = "Lanescope " LANESCOPE_VERSION};
  Supervisor supervisor;
  const TemporaryFolder spool_folder;
  check_free_space(spool_folder.path());
  EarlyListings early(find_program(request.command[0]));
  if (request.counters) report("the program will run twice: hardware counters need a run of their own", true);
  const Ending ending =
      run_to_its_end(supervisor, request, spool_folder.path(), [&] { early.start(spool_folder.path()); }, report);

  Spool spool = read_spool(spool_folder.path());
  const auto has_counts = [](const KernelSums& kernel) { return kernel.cubin.has_value(); };
  const auto was_wanted = [](const KernelSums& kernel) {
    return kernel.cubin || !std::ranges::all_of(kernel.unmeasured | std::views::keys, is_by_choice);
  };
  if (std::ranges::none_of(spool.sum.kernels, was_wanted))
    throw NothingRecorded(why_nothing_was_measured(spool, ending, request.command, request.selection), ending.status);
  const bool has_any_counts = std::ranges::any_of(spool.sum.kernels, has_counts);
  if (spool.sum.rank && !own_rank() && std::ssize(spool.ranks) < spool.sum.rank->of) {
    spool.sum.problems.push_back(
        std::format("Only {} of {} ranks used CUDA on this machine. To record other nodes, put lanescope record inside "
                    "the launcher, and merge.",
                    spool.ranks.size(), spool.sum.rank->of));
  }
  if (request.counters && (ending.status != 0 || ending.stopped)) {
    spool.sum.problems.emplace_back(
        "Hardware counters are missing: the first run failed or was stopped, so there was no second.");
  } else if (request.counters && has_any_counts) {
    repeat_for_counters(supervisor, request, spool.sum, report);
  }
  report("disassembling " + counted(std::ranges::count_if(spool.sum.kernels, has_counts), "kernel"), false);
  const Binaries binaries = read_binaries(spool, std::move(early));
  Profile profile = recorded_profile(spool, binaries, request.sources_under);

  run.exit_status = ending.status;
  run.partial = profile.run.partial || ending.signal != 0 || ending.stopped;
  run.problems = std::move(profile.run.problems);
  profile.run = run;
  return {std::move(profile), run.partial || ending.status != 0 || !binaries.problems.empty() || !has_any_counts};
}

}  // namespace

Recording record(const RecordRequest& request, const ReportProgress& report) {
  const fs::path output = output_name(request.output, find_program(request.command.at(0)));
  check_request(request);
  RecordRequest tried = request;
  if (request.selection.engine == spool::engines::automatic) {
    tried.selection.tried_gpus = gpus_that_have_passed(
        [&](const std::string& gpu) { report("trying the fast way of counting on this " + gpu + " GPU, once", true); });
  }
  auto [profile, is_flawed] = measure(tried, report);  // the spool is gone after it, which makes room on a full disk
  fs::path path = save_recording(profile, output, is_flawed);
  return {std::move(profile), std::move(path), is_flawed};
}

}  // namespace lanescope
