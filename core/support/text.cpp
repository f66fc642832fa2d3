#include "core/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/json/reader.hpp"
#include "core/json/writer.hpp"
#include "core/support/error.hpp"

namespace lanescope {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string as_utf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return std::string(bytes);
  return JsonDocument(json_text(bytes)).as<std::string>();
}

std::string printable(std::string_view bytes) {
  std::string text = as_utf8(bytes);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x20 || byte == 0x7f) text[i] = ' ';
    if (byte == 0xc2 && static_cast<unsigned char>(text[i + 1]) < 0xa0) text.replace(i, 2, " ");  // U+0080 to U+009F
    // U+2028 to U+202E break or reverse a line.
    if (byte == 0xe2 && text.compare(i, 2, "\xe2\x80") == 0 && text[i + 2] >= '\xa8' && text[i + 2] <= '\xae')
      text.replace(i, 3, " ");
  }
  return text;
}

std::string shell_words(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("%+,-./:=@_").find(static_cast<char>(byte)) != std::string::npos;
  };
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, is_plain);
    quoted.push_back(plain ? word : std::format("'{}'", join(split(word, '\''), R"('\'')")));
  }
  return join(quoted, " ");
}

std::vector<std::string> split_shell_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (quote == 0 && (byte == ' ' || byte == '\t' || byte == '\n')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes = byte == '\\' && i + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && (text[i + 1] == '"' || text[i + 1] == '\\')));
    if (escapes) {
      words.back() += text[++i];
    } else if (quote == 0 && (byte == '"' || byte == '\'')) {
      quote = byte;
    } else if (quote != 0 && byte == quote) {
      quote = 0;
    } else {
      words.back() += byte;
    }
  }
  if (quote != 0) throw Error("A {} is not closed. Close it, or put a \\ before it.", quote);
  return words;
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') result[0] -= 'a' - 'A';
  return result;
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
  return digits;
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
  if (number == 1) return std::format("1 {}", one);
  return many.empty() ? std::format("{} {}s", grouped(number), one) : std::format("{} {}", grouped(number), many);
}

std::string describe_launches(std::uint64_t launches, std::uint64_t measured) {
  std::string all = counted(launches, "launch", "launches");
  return measured == launches ? all : std::format("measured {} of {}", grouped(measured), all);
}

std::string qualified(std::string_view qualifier, double fraction) {
  const std::string share = percent(fraction);
  return share.starts_with('<') || share.starts_with('>') ? share : std::string(qualifier) + share;
}

std::string percent(double fraction, int decimals) {
  const double value = 100 * fraction;
  const double step = std::pow(10, -decimals);
  if (value > 0 && value < step) return std::format("<{:.{}f}%", step, decimals);
  if (value > 100 - step && fraction < 1) return std::format(">{:.{}f}%", 100 - step, decimals);
  return std::format("{:.{}f}%", value, decimals);
}

}  // namespace lanescope
