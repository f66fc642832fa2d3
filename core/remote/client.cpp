#include "core/remote/client.hpp"

#include <unistd.h>

#include <format>

#include "core/profile/profile_file.hpp"
#include "core/record/events.hpp"
#include "core/record/output_name.hpp"
#include "core/remote/ssh.hpp"
#include "core/support/text.hpp"

namespace lanescope::remote {
namespace {

// What the other end has said so far.
struct Answer {
  std::string remote_path;
  std::string profile;
  std::optional<bool> is_flawed;  // once all of the profile is here
  std::optional<std::string> failure;

  void take(const RecordEvent& event, const ReportProgress& report) {
    using enum RecordEvent::Kind;
    if (event.kind == progress || event.kind == urgent) report(event.text, event.kind == urgent);
    if (event.kind == will_save) remote_path = event.text;
    if (event.kind == profile_part) profile += from_hex(event.text);
    if (event.kind == saved) is_flawed = !event.text.empty();
    if (event.kind == failed) failure = event.text;
  }
};

Answer converse(Ssh& ssh, const ReportProgress& report) {
  Answer answer;
  EventReader reader;
  for (Ssh::News news; !news.has_ended && !answer.is_flawed.has_value() && !answer.failure;) {
    news = ssh.wait_for_news();
    const EventReader::Piece piece = reader.feed(news.errors);
    write_all(STDERR_FILENO, piece.output);
    for (const RecordEvent& event : piece.events) answer.take(event, report);
    if (news.is_interrupted && answer.remote_path.empty()) throw Error("Stopped before the program had started.");
    if (news.is_interrupted) ssh.send_line(stop_line);
  }
  return answer;
}

[[noreturn]] void explain_failure(const Destination& destination, const Answer& answer, int status) {
  constexpr int command_not_found = 127;
  const std::string& host = destination.host;
  if (answer.failure) throw NothingRecorded(std::format("On {}: {}", host, *answer.failure), status);
  if (!answer.remote_path.empty()) {
    throw Error(
        "The connection to {} was lost. The program may still run. Once it has ended, its profile lies there; fetch it "
        "with: {}",
        host, shell_words({"scp", host + ':' + answer.remote_path, "."}));
  }
  if (status == command_not_found)
    throw Error("{} has no {}. Install Lanescope there, or name its place with --remote-lanescope.", host,
                destination.lanescope);
  throw Error("No recording started on {}; the lines above say why. Check that this works in a terminal: {}", host,
              shell_words({"ssh", host, destination.lanescope, "doctor"}));
}

}  // namespace

Recording record_at(const Destination& destination, const Request& request, const ReportProgress& report) {
  if (destination.host.starts_with('-'))
    throw Error("'{}' is not a host. Options for ssh go into ~/.ssh/config.", destination.host);
  const fs::path output = output_name(request.record.output, request.record.command.at(0));
  const std::string& program = destination.lanescope;
  Ssh ssh(destination.host, {program.starts_with("~/") ? '.' + program.substr(1) : program, "serve"},
          destination.may_use_terminal);
  ssh.send_line(encode_request(request));
  const Answer answer = converse(ssh, report);
  if (!answer.is_flawed.has_value()) explain_failure(destination, answer, ssh.finish());

  Recording recording{
      decode_profile(answer.profile, destination.host + ':' + answer.remote_path), {}, *answer.is_flawed};
  recording.path = save_recording(recording.profile, output, recording.is_flawed);
  ssh.send_line(received_line);
  ssh.finish();
  return recording;
}

}  // namespace lanescope::remote
