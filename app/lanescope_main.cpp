// The command-line program. It needs no Qt, so that it runs on a bare GPU node.
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <set>

#include "app/command_line.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/profile/profile_file.hpp"
#include "core/record/events.hpp"
#include "core/record/system_check.hpp"
#include "core/report/report.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("Cannot write the result: {}. Send it somewhere else.", std::strerror(errno));
  }
}

void send_event(const RecordEvent& event) {
  const std::string bytes = encode_event(event);
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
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
  print_message(fmt::format("saved {}. To look at them: lanescope view {}", counted(profile.kernels.size(), "kernel"),
                            shell_words({path})));
}

int run(const RecordCommand& command) {
  const auto fail = [&](const std::exception& error, int status) {
    if (command.events) {
      send_event({RecordEvent::Kind::failed, error.what()});
    } else {
      print_message(error.what());
    }
    return status == 0 ? exit_bad_input : status;
  };
  try {
    const auto send_progress = [](const std::string& text, bool /*urgent*/) {
      send_event({RecordEvent::Kind::progress, text});
    };
    const auto [profile, path] = record(command.request, command.events ? +send_progress : print_progress);
    if (command.events) {
      send_event({RecordEvent::Kind::saved, fs::absolute(path)});
    } else {
      print_saved(profile, path);
    }
    return profile.run.exit_status;
  } catch (const NothingRecorded& error) {
    return fail(error, error.program_status);
  } catch (const std::exception& error) {
    return fail(error, exit_bad_input);
  }
}

int run(const ReportCommand& command) {
  const Profile profile = with_only_block(load_or_import(command.profile), command.block);
  const std::map<std::string, std::string (*)(const ReportRequest&)> formats{
      {"text", text_report}, {"json", json_report}, {"csv", csv_report}};
  const Survey survey(profile, command.kernel);
  if (command.rank == "time" && survey.seconds() == 0)
    throw Error("These kernels have no times to rank by. Record with --counters.");
  print_result(formats.at(command.format)({survey, command.with_sass, command.inlining, command.rank == "time"}));
  return 0;
}

int run(const ImportCommand& command) {
  const fs::path output =
      command.output.empty() ? command.request.file.filename().replace_extension(profile_extension) : command.output;
  check_profile_replaceable(output);
  if (has_notes(output))
    throw Error("{} has notes, which would be lost. Choose another name with -o.", output.string());
  const Profile profile = import_profile(command.request);
  save_profile(profile, output);
  print_saved(profile, output);
  return 0;
}

int run(const DoctorCommand& command) {
  constexpr std::array marks{"ok", "warning", "problem"};
  int status = 0;
  for (const SystemCheck& check : check_system()) {
    const bool blocks = check.result == SystemCheck::Result::blocks_recording;
    if (blocks) status = exit_bad_input;
    if (!command.events) {
      print_result(fmt::format("{:<8} {:<11} {}\n", marks.at(static_cast<std::size_t>(check.result)), check.subject,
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
    if (const auto* command = std::get_if<RecordCommand>(&any)) return run(*command);
    if (const auto* command = std::get_if<ReportCommand>(&any)) return run(*command);
    if (const auto* command = std::get_if<ImportCommand>(&any)) return run(*command);
    if (const auto* command = std::get_if<DoctorCommand>(&any)) return run(*command);
    hand_over_to_window(argv);
  });
}
