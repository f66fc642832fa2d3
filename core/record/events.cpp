#include "core/record/events.hpp"

#include <format>

namespace lanescope {
namespace {

// An event is this mark, a digit for its kind, its text, and a null byte, which no path or message holds.
constexpr std::string_view event_mark = "\x1elanescope:";

}  // namespace

std::string encode_event(const RecordEvent& event) {
  return std::format("{}{}{}{}", event_mark, static_cast<int>(event.kind), event.text, '\0');
}

void send_event(const RecordEvent& event) {
  const std::string bytes = encode_event(event);
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
}

void send_progress(const std::string& text, bool urgent) {
  send_event({urgent ? RecordEvent::Kind::urgent : RecordEvent::Kind::progress, text});
}

EventReader::Piece EventReader::feed(std::string_view bytes) {
  undecided_ += bytes;
  std::string_view rest = undecided_;
  Piece piece;
  while (!rest.empty() && !event_mark.starts_with(rest)) {
    if (rest.starts_with(event_mark)) {
      const std::size_t end = rest.find('\0', event_mark.size() + 1);
      if (end == std::string_view::npos) break;
      const std::string_view body = rest.substr(0, end).substr(event_mark.size());
      piece.events.push_back({static_cast<RecordEvent::Kind>(body[0] - '0'), std::string(body.substr(1))});
      rest.remove_prefix(end + 1);
    } else {
      const std::string_view output = rest.substr(0, rest.find(event_mark[0], 1));
      piece.output += output;
      rest.remove_prefix(output.size());
    }
  }
  undecided_ = std::string(rest);
  return piece;
}

}  // namespace lanescope
