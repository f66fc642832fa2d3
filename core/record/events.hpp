// How `lanescope record --events` and `doctor --events` tell the window what is going on. The events travel on standard
// error, among the program's own output, because that is all that a remote shell carries.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lanescope {

struct RecordEvent {
  enum class Kind : std::uint8_t { progress, saved, failed, urgent, will_save, profile_part };

  Kind kind = Kind::progress;
  std::string text;  // words for the user; or a profile's path; or some of its bytes, in hexadecimal

  bool operator==(const RecordEvent&) const = default;
};

std::string encode_event(const RecordEvent& event);

// To standard error, in one write.
void send_event(const RecordEvent& event);
void send_progress(const std::string& text, bool urgent);

// Separates events from output, however the stream is cut into pieces.
class EventReader {
 public:
  struct Piece {
    std::string output;
    std::vector<RecordEvent> events;
  };

  Piece feed(std::string_view bytes);

 private:
  std::string undecided_;
};

}  // namespace lanescope
