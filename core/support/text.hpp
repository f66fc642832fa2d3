// Words and numbers as people read them. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lanescope {

std::vector<std::string_view> split(std::string_view text, char separator);
// Its parts are texts or numbers.
std::string join(auto&& parts, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& part : parts) {
    text += std::exchange(before, separator);
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(part)>>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  }
  return text;
}
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

// Valid UTF-8: each byte that is not becomes U+FFFD.
std::string as_utf8(std::string_view bytes);
// One line without control characters, which would steer a terminal.
std::string printable(std::string_view bytes);
// A command as a shell would take it.
std::string shell_words(const std::vector<std::string>& words);
// The reverse: quotes and backslashes as in a shell, but nothing is expanded. Throws if a quote is left open.
std::vector<std::string> split_shell_words(std::string_view text);

std::string capitalised(std::string_view text);
std::string grouped(std::uint64_t number);                                                    // 12,345
std::string counted(std::uint64_t number, std::string_view one, std::string_view many = {});  // 1 line, 2 lines
// "3 launches", or "measured 37 of 10,000 launches"
std::string describe_launches(std::uint64_t launches, std::uint64_t measured);
// Never rounds a part to 0 % or to 100 %.
std::string percent(double fraction, int decimals = 0);
// "about 12%", but just ">99%", which is vague already.
std::string qualified(std::string_view qualifier, double fraction);

}  // namespace lanescope
