// The command-line program. It needs no Qt, so that it runs on a bare GPU node.
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <format>
#include <set>

#include "app/command_line.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/compare/gate.hpp"
#include "core/merge/merge.hpp"
#include "core/profile/profile_file.hpp"
#include "core/record/driver.hpp"
#include "core/record/events.hpp"
#include "core/record/system_check.hpp"
#include "core/record/trial.hpp"
#include "core/remote/server.hpp"
#include "core/report/diff_report.hpp"
#include "core/report/markdown_report.hpp"
#include "core/report/sources_report.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("Cannot write the result: {}. Send it somewhere else.", std::strerror(errno));
  }
}

// Ever more rarely, as the lines stand among the program's own output.
void print_progress(const std::string& text, bool urgent) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  static std::chrono::seconds pause = 2s;
  static Clock::time_point next;
  static std::set<std::string> said;
  if (next == Clock::time_point()) next = Clock::now() + 500ms;
  if (urgent ? !said.insert(text).second : Clock::now() < next) return;
  next = Clock::now() + pause;
  pause = std::min(2 * pause, 60s);
  print_message(text);
}

void print_saved(const Profile& profile, const fs::path& path) {
  std::fputs(summary({Survey(profile)}).c_str(), stderr);
  print_message(std::format("saved {}. Open the profile with: lanescope view {}",
                            counted(profile.kernels.size(), "kernel"), shell_words({path})));
}

Recording record_here_or_there(const RecordCommand& command) {
  const ReportProgress report = command.events ? send_progress : print_progress;
  if (command.destination.host.empty()) return record(command.request, report);
  remote::Destination destination = command.destination;
  destination.may_use_terminal = !command.events;
  const std::vector<std::string> variables = split_shell_words(command.remote_variables);
  for (const std::string& variable : variables) {
    if (!variable.contains('=')) throw Error("'{}' does not set a variable. Write NAME=VALUE.", variable);
  }
  return remote::record_at(destination, {command.request, command.remote_folder, variables}, report);
}

int run(const RecordCommand& command) {
  try {
    const Recording recording = record_here_or_there(command);
    command.events ? send_event({RecordEvent::Kind::saved, fs::absolute(recording.path)})
                   : print_saved(recording.profile, recording.path);
    const bool has_counts = std::ranges::any_of(recording.profile.kernels, &Kernel::measured_launches);
    const int status = recording.profile.run.exit_status;
    return status == 0 && !has_counts ? exit_bad_input : status;
  } catch (const std::exception& error) {
    command.events ? send_event({RecordEvent::Kind::failed, error.what()}) : print_message(error.what());
    return status_after(error);
  }
}

int run(const TrialCommand& command) {
  constexpr unsigned seconds_for_a_kernel = 30;  // code that was rewritten wrongly may never end
  if (command.lists_gpus) return std::puts(join(kinds_of_gpus(), "\n").c_str()), 0;
  if (command.launch_on)
    return alarm(seconds_for_a_kernel), std::puts(std::to_string(run_trial_kernel(*command.launch_on)).c_str()), 0;
  const std::vector<Trial> trials = run_trials(true, [](const std::string& /*gpu*/) {});
  for (const auto& [gpu, failure] : trials)
    std::puts(
        printable(std::format("{}: {}", gpu, failure ? "failed, so CUPTI will count: " + *failure : "passed")).c_str());
  return std::ranges::any_of(trials, [](const Trial& trial) { return trial.failure.has_value(); }) ? 1 : 0;
}

int run(const ServeCommand& /*command*/) { return remote::serve(); }

int run(const ReportCommand& command) {
  const Profile profile = with_only_block(load_or_import(command.profile), command.block);
  const std::map<std::string, std::string (*)(const ReportRequest&)> formats{
      {"text", text_report}, {"json", json_report}, {"csv", csv_report}, {"markdown", markdown_report}};
  const Survey survey(profile, command.kernel);
  if (command.rank == "time" && survey.seconds() == 0)
    throw Error("These kernels have no times to rank by. Record them again, without --no-time.");
  if (command.with_ptx && command.format != "text" && command.format != "json")
    throw Error("--ptx is for the formats text and json.");
  print_result(formats.at(command.format)({survey, command.with_sass, command.inlining,
                                           command.rank.empty() ? std::nullopt : std::optional(command.rank == "time"),
                                           command.with_ptx}));
  return 0;
}

void check_output(const fs::path& output) {
  check_profile_replaceable(output);
  if (has_notes(output))
    throw Error("{} has notes, which would be lost. Choose another name with -o.", output.string());
}

// The place is checked before the work, which may take long.
int save_as(const fs::path& output, const std::function<Profile()>& make) {
  check_output(output);
  const Profile profile = make();
  save_profile(profile, output);
  print_saved(profile, output);
  return 0;
}

int run(const ImportCommand& command) {
  const fs::path output =
      command.output.empty() ? command.request.file.filename().replace_extension(profile_extension) : command.output;
  return save_as(output, [&] { return import_profile(command.request); });
}

int run(const MergeCommand& command) {
  for (std::error_code ignored; const fs::path& part : command.profiles) {
    if (fs::equivalent(part, command.output, ignored))
      throw Error("{} is among the profiles to merge, so it would count twice or be lost. Choose another name with -o.",
                  part.string());
  }
  return save_as(command.output, [&] { return merge_files(command.profiles, load_or_import); });
}

int run(const DiffCommand& command) {
  const Profile old = load_or_import(command.profiles[before]);
  const Profile recent = load_or_import(command.profiles[after]);
  const std::map<std::string, std::string (*)(const Comparison&)> formats{
      {"text", text_diff}, {"json", json_diff}, {"markdown", markdown_diff}};
  const bool is_of_two = !command.own_kernels[before].empty();
  const Survey earlier(old, is_of_two ? command.own_kernels[before] : command.kernel);
  const Survey later(recent, is_of_two ? command.own_kernels[after] : command.kernel);
  const auto only =
      is_of_two ? std::optional(Both<std::size_t>{only_kernel_of(earlier), only_kernel_of(later)}) : std::nullopt;
  print_result(formats.at(command.format)({earlier, later, only}));
  return 0;
}

int run(const CheckCommand& command) {
  constexpr int exit_failed_check = 1;
  const Profile profile = load_or_import(command.profile);
  const Survey survey(profile, command.kernel);
  const Profile old = command.baseline.empty() ? Profile() : load_or_import(command.baseline);
  std::optional<Survey> baseline;
  Gate gate{.tolerance = command.tolerance / 100};
  if (!command.baseline.empty()) gate.baseline = &baseline.emplace(old, command.kernel);
  if (command.max_slowdown) gate.max_slowdown = *command.max_slowdown / 100;
  if (command.min_efficiency) gate.min_efficiency = *command.min_efficiency / 100;
  const GateResult result = check_against(gate, survey, command.profile);
  print_result(result.text);
  return result.passed ? 0 : exit_failed_check;
}

int run(const SourcesCommand& command) {
  Profile profile = load_or_import(command.profile);
  for (const std::string& pattern : command.left_out) {
    if (leave_out_sources(profile, pattern) == 0)
      throw Error("No source matches '{}'. List them without --leave-out.", pattern);
  }
  if (!command.output.empty()) {
    if (std::error_code ignored; !fs::equivalent(command.profile, command.output, ignored))
      check_output(command.output);
    save_profile(profile, command.output);
  }
  print_result(sources_report(profile));
  print_message(what_else_a_profile_holds);
  return 0;
}

int run(const DoctorCommand& command) {
  constexpr std::array marks{"ok", "warning", "problem"};
  int status = 0;
  for (const SystemCheck& check : check_system()) {
    const bool blocks = check.result == SystemCheck::Result::blocks_recording;
    if (blocks) status = exit_bad_input;
    if (!command.events) {
      print_result(std::format("{:<8} {:<11} {}\n", marks.at(static_cast<std::size_t>(check.result)), check.subject,
                               printable(check.text)));
    } else if (check.result != SystemCheck::Result::good) {
      send_event({blocks ? RecordEvent::Kind::failed : RecordEvent::Kind::progress, check.text});
    }
  }
  return status;
}

[[noreturn]] void hand_over_to_window(char** argv) {
  const fs::path gui = program_folder() / "lanescope-gui";
  execv(gui.c_str(), argv);
  throw Error("{} did not start: {}. Build it, or copy the profile to a machine that has it.", gui.string(),
              std::strerror(errno));
}

}  // namespace
}  // namespace lanescope

int main(int argc, char** argv) {
  using namespace lanescope;
  return run_command_line(argc, argv, [&](const AnyCommand& any) {
    return std::visit(
        [&](const auto& command) -> int {
          if constexpr (requires { run(command); }) return run(command);
          hand_over_to_window(argv);
        },
        any);
  });
}
