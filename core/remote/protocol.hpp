// What `record --host` and the `lanescope serve` at the other end of its ssh say to each other. The request goes as a
// line on standard input, so no shell there sees the arguments. Events come back on standard error, the profile last.
#pragma once

#include "core/record/recorder.hpp"

namespace lanescope::remote {

struct Request {
  RecordRequest record;
  std::string folder;                  // empty: where ssh starts
  std::vector<std::string> variables;  // NAME=value
};

// The lines that may follow the request.
constexpr std::string_view stop_line = "stop";
constexpr std::string_view received_line = "received";

std::string encode_request(const Request& request);
Request decode_request(const std::string& line);  // throws with cause and remedy

std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view digits);

}  // namespace lanescope::remote
