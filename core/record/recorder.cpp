#include "core/record/recorder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cstring>
#include <random>

#include "core/profile/profile_file.hpp"
#include "core/record/profile_builder.hpp"
#include "core/record/program_check.hpp"
#include "core/record/supervisor.hpp"
#include "core/record/toolkit.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";

std::string no_cuda_in(const std::string& program) {
  return fmt::format("{} has no CUDA code in it. Name the program that launches the kernels.", program);
}

std::map<std::string, std::string> collector_variables(const Command& command) {
  int version = 0;
  try {
    version = driver_version();
  } catch (const Error& error) {
    if (shows_no_cuda(command)) throw Error("{} Besides: {}", no_cuda_in(command[0]), error.what());
    throw;
  }
  std::map<std::string, std::string> variables{{injection_variable, find_collector()}};
  try {
    variables[spool::cupti_variable] = find_cupti(version);
  } catch (const Error&) {
    if (!folders_in(spool::cupti_variable).empty()) throw;
    // The program may bring its own, or else the collector will say so.
  }
  return variables;
}

std::string why_nothing_was_measured(const Spool& spool, const Ending& ending, const Command& command) {
  const fs::path program = command[0];
  if (!spool.sum.problems.empty()) return fmt::format("{}", fmt::join(spool.sum.problems, " "));
  if (!spool.sum.kernels.empty()) {
    return fmt::format("No launch was measured ({}). Make sure that the kernels finish without an error.",
                       spool.sum.kernels.front().unmeasured.begin()->first);
  }
  try {
    first_gpu_name();
  } catch (const Error& error) {
    if (!shows_no_cuda(command)) return error.what();
  }
  if (ending.signal != 0) {
    return fmt::format(
        "{} was ended by signal {} ({}) before a kernel was measured. Let it run until one has finished.",
        program.string(), ending.signal, strsignal(ending.signal));
  }
  if (ending.status != 0) {
    return fmt::format("{} failed with status {} before a kernel was measured. Check that it runs without Lanescope.",
                       program.string(), ending.status);
  }
  if (!spool.sum.complete) {
    return fmt::format("{} ended abruptly, before a kernel was measured. Call cudaDeviceSynchronize() before it exits.",
                       program.string());
  }
  if (spool.processes > 0) {
    return fmt::format(
        "{} used CUDA but launched no kernel. Check its arguments, and with cudaGetLastError() that its launches "
        "succeed.",
        program.string());
  }
  if (shows_no_cuda(command)) return no_cuda_in(program);
  return fmt::format("{} never used CUDA. Check its arguments, and that a script passes its environment on.",
                     program.string());
}

fs::path partial_name(fs::path path) {
  if (path.extension() == profile_extension) path.replace_extension();
  return path += fmt::format(".partial{}", profile_extension);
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

Recording record(const RecordRequest& request, const std::function<void(const std::string&)>& report_progress) {
  const fs::path program = find_program(request.command.at(0));
  const fs::path output = request.output.empty() ? default_profile_name(program) : request.output;
  check_profile_replaceable(output);
  std::map<std::string, std::string> variables = collector_variables(request.command);
  const std::string folder = fs::current_path();
  const std::string date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));

  Supervisor supervisor;
  const TemporaryFolder spool_folder;
  variables[spool::folder_variable] = spool_folder.path();
  std::uint64_t launches = 0;
  const auto tick = [&] {
    const std::uint64_t now = launches_so_far(spool_folder.path());
    if (now != launches) report_progress(counted(now, "launch", "launches") + " so far");
    launches = now;
  };
  Ending ending = supervisor.run(program, request.command, variables, tick);
  // A process that a script has put in the background may not have got to CUDA yet.
  const auto grace_end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  ending.stopped |= supervisor.wait_for_orphans([&] {
    if (!has_running_process(spool_folder.path())) return std::chrono::steady_clock::now() < grace_end;
    report_progress("waiting for CUDA processes that the program left running; stop the recording to end them");
    return true;
  });

  const Spool spool = read_spool(spool_folder.path());
  const auto has_counts = [](const spool::Kernel& kernel) { return kernel.cubin.has_value(); };
  if (std::ranges::none_of(spool.sum.kernels, has_counts)) {
    throw NothingRecorded(why_nothing_was_measured(spool, ending, request.command), ending.status);
  }
  report_progress("disassembling " + counted(spool.sum.kernels.size(), "kernel"));
  const Binaries binaries = read_binaries(spool);
  Profile profile = build_profile(spool, binaries, request.sources_under);

  Run& run = profile.run;
  run = {.command = request.command,
         .folder = folder,
         .date = date,
         .recorded_by = "Lanescope " LANESCOPE_VERSION,
         .exit_status = ending.status,
         .partial = run.partial || ending.signal != 0 || ending.stopped,
         .problems = std::move(run.problems)};
  const bool failed = run.partial || ending.status != 0 || !binaries.problems.empty();
  fs::path path = save_somewhere(profile, failed && fs::exists(output) ? partial_name(output) : output);
  return {std::move(profile), std::move(path)};
}

}  // namespace lanescope
