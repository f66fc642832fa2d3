#pragma once

#include <string>

namespace lanescope {

// Any of nlohmann's JSON values on one line. A byte that is not UTF-8 becomes U+FFFD, as names and paths may have such.
template <typename Json>
std::string json_text(const Json& value, bool only_ascii = false) {
  return value.dump(-1, ' ', only_ascii, Json::error_handler_t::replace);
}

}  // namespace lanescope
