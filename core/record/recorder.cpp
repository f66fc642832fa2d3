#include "core/record/recorder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <random>

#include "common/kernel_pattern.hpp"
#include "core/profile/profile_file.hpp"
#include "core/record/driver.hpp"
#include "core/record/empty_run.hpp"
#include "core/record/profile_builder.hpp"
#include "core/record/program_check.hpp"
#include "core/record/second_run.hpp"
#include "core/record/toolkit.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// Each check comes before those that the user can do less about.
void check_request(const RecordRequest& request, const fs::path& output) {
  check_profile_replaceable(output);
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
    const Ending ending = run_to_its_end(
        supervisor, request, spool_folder.path(), [] {}, report);
    if (ending.status != 0)
      first.problems.push_back(
          fmt::format("The second run, for hardware counters, ended with status {}.", ending.status));
    add_second_run(first, read_spool(spool_folder.path()).sum);
  } catch (const std::exception& error) {
    first.problems.push_back(fmt::format("Hardware counters are missing. {}", error.what()));
  }
}

struct Measurement {
  Profile profile;
  bool is_flawed = false;  // so it should not replace an earlier profile
};

Measurement measure(const RecordRequest& request, const ReportProgress& report) {
  Run run{.command = request.command,
          .folder = fs::current_path(),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .recorded_by = "Lanescope " LANESCOPE_VERSION};
  Supervisor supervisor;
  const TemporaryFolder spool_folder;
  check_free_space(spool_folder.path());
  EarlyListings early;
  if (request.counters) report("the program will run twice: hardware counters need a run of their own", true);
  const Ending ending = run_to_its_end(
      supervisor, request, spool_folder.path(), [&] { early.start(spool_folder.path()); }, report);

  Spool spool = read_spool(spool_folder.path());
  const auto has_counts = [](const spool::Kernel& kernel) { return kernel.cubin.has_value(); };
  if (std::ranges::none_of(spool.sum.kernels, has_counts)) {
    throw NothingRecorded(why_nothing_was_measured(spool, ending, request.command, request.selection), ending.status);
  }
  if (request.counters && (ending.status != 0 || ending.stopped)) {
    spool.sum.problems.emplace_back(
        "Hardware counters are missing: the first run failed or was stopped, so there was no second.");
  } else if (request.counters) {
    repeat_for_counters(supervisor, request, spool.sum, report);
  }
  report("disassembling " + counted(std::ranges::count_if(spool.sum.kernels, has_counts), "kernel"), false);
  const Binaries binaries = read_binaries(spool, std::move(early));
  Profile profile = build_profile(spool, binaries, request.sources_under);

  run.exit_status = ending.status;
  run.partial = profile.run.partial || ending.signal != 0 || ending.stopped;
  run.problems = std::move(profile.run.problems);
  profile.run = run;
  return {std::move(profile), run.partial || ending.status != 0 || !binaries.problems.empty()};
}

fs::path partial_name(fs::path path) {
  if (path.extension() == profile_extension) path.replace_extension();
  return path += fmt::format(".partial{}", profile_extension);
}

// Counts can be recorded again, but not what the user has written on them.
fs::path name_without_notes(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2; has_notes(path); ++number) {
    path.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return path;
}

// The run may have taken hours, so any place is better than none.
fs::path save_somewhere(Profile& profile, const fs::path& wanted) {
  try {
    save_profile(profile, wanted);
    return wanted;
  } catch (const Error& error) {
    fs::path refuge =
        fs::temp_directory_path() / fmt::format("rescued-{:08x}{}", std::random_device()(), profile_extension);
    profile.run.problems.push_back(fmt::format("{} The profile went to {} instead.", error.what(), refuge.string()));
    save_profile(profile, refuge);
    return refuge;
  }
}

}  // namespace

fs::path default_profile_name(const fs::path& program) { return program.filename() += profile_extension; }

Recording record(const RecordRequest& request, const ReportProgress& report) {
  const fs::path program = find_program(request.command.at(0));
  const fs::path output = request.output.empty() ? default_profile_name(program) : request.output;
  check_request(request, output);
  auto [profile, is_flawed] = measure(request, report);  // the spool is gone after it, which makes room on a full disk
  fs::path path = is_flawed && fs::exists(output) ? partial_name(output) : output;
  path = save_somewhere(profile, name_without_notes(path));
  return {std::move(profile), std::move(path)};
}

}  // namespace lanescope
