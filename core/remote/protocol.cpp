#include "core/remote/protocol.hpp"

#include <fmt/format.h>

#include <charconv>
#include <span>

#include "cupti_collector/spool/checkpoint_json.hpp"

namespace lanescope::remote {

using nlohmann::json;

// CBOR takes any bytes in an argument.
std::string encode_request(const Request& request) {
  std::string bytes;
  json::to_cbor({{"command", request.record.command},
                 {"sources_under", request.record.sources_under.string()},
                 {"selection", request.record.selection},
                 {"counters", request.record.counters},
                 {"folder", request.folder},
                 {"variables", request.variables}},
                bytes);
  return to_hex(bytes);
}

Request decode_request(std::string_view line) {
  try {
    const json in = json::from_cbor(from_hex(line));
    return {{.command = in.at("command"),
             .sources_under = in.at("sources_under").get<std::string>(),
             .selection = in.at("selection"),
             .counters = in.at("counters")},
            in.at("folder"),
            in.at("variables")};
  } catch (const std::exception&) {
    throw Error("Lanescope {} on the remote machine does not understand the request. Install the same version on both.",
                LANESCOPE_VERSION);
  }
}

std::string to_hex(std::string_view bytes) {
  return fmt::format("{:02x}",
                     fmt::join(std::span(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()), ""));
}

std::string from_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i)
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, reinterpret_cast<unsigned char&>(bytes[i]), 16);
  return bytes;
}

}  // namespace lanescope::remote
