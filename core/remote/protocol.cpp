#include "core/remote/protocol.hpp"

#include <charconv>

#include "core/json/reader.hpp"
#include "core/json/writer.hpp"

namespace lanescope::remote {
namespace {

// JSON holds only UTF-8, but arguments and paths are any bytes, so they travel as hexadecimal words.
struct Message {
  std::vector<std::string> command;
  std::string sources_under;
  spool::Selection selection;
  bool counters = false;
  std::string folder;
  std::vector<std::string> variables;

  Message& convert_words(std::string (*convert)(std::string_view)) {
    for (std::string* word :
         {&sources_under, &folder, &selection.kernel, &selection.skip_kernel, &selection.nvtx_range})
      *word = convert(*word);
    for (std::vector<std::string>* words : {&command, &variables})
      std::ranges::transform(*words, words->begin(), convert);
    return *this;
  }
};

void fields(RecordOf<Message> auto& message, auto& json) {
  json.required("command", message.command);
  json.required("sources_under", message.sources_under);
  json.required("selection", message.selection);
  json.required("counters", message.counters);
  json.required("folder", message.folder);
  json.required("variables", message.variables);
}

}  // namespace

std::string encode_request(const Request& request) {
  const RecordRequest& record = request.record;
  Message message{record.command,  record.sources_under, record.selection,
                  record.counters, request.folder,       request.variables};
  return json_text(message.convert_words(to_hex));
}

Request decode_request(const std::string& line) {
  try {
    const Message message = JsonDocument(line).as<Message>().convert_words(from_hex);
    return {{message.command, {}, message.sources_under, message.selection, message.counters},
            message.folder,
            message.variables};
  } catch (const std::exception&) {
    throw Error("Lanescope {} on the remote machine does not understand the request. Install the same version on both.",
                LANESCOPE_VERSION);
  }
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digit = "0123456789abcdef";
  std::string digits;
  for (const unsigned char byte : bytes) digits += {digit[byte / 16], digit[byte % 16]};
  return digits;
}

std::string from_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i)
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, reinterpret_cast<unsigned char&>(bytes[i]), 16);
  return bytes;
}

}  // namespace lanescope::remote
