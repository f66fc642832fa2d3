// nlohmann/json as all of Lanescope uses it. Include this in its place: these rules must come before any use.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <utility>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace lanescope {

template <typename T>
concept WholeNumber = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

// A cast alone would make another number of 1e99 or -1. With none, the text held no whole number.
template <WholeNumber T, WholeNumber Read>
T checked_cast(const Read* number) {
  if (number == nullptr || !std::in_range<T>(*number)) throw std::runtime_error("a number is out of range");
  return static_cast<T>(*number);
}

// On one line. A byte that is not UTF-8 becomes U+FFFD, as names and paths may have such.
template <typename Json>
std::string json_text(const Json& value, bool only_ascii = false) {
  return value.dump(-1, ' ', only_ascii, Json::error_handler_t::replace);
}

}  // namespace lanescope

// The library would cast any number.
template <lanescope::WholeNumber T>
struct nlohmann::adl_serializer<T> {
  template <typename Json>
  static void to_json(Json& out, T value) {
    nlohmann::to_json(out, value);
  }
  static void from_json(const json& in, T& value) {
    value = in.is_number_unsigned() ? lanescope::checked_cast<T>(in.get_ptr<const json::number_unsigned_t*>())
                                    : lanescope::checked_cast<T>(in.get_ptr<const json::number_integer_t*>());
  }
};
