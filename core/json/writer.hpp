// The one way in which Lanescope writes JSON: as nlohmann/json values. Include this in place of that library.
//
// A record is a type with a function `fields(record, json)` that names each of its fields to `json`, as `required`,
// `defaulted` (a reader may find it missing) or `unless_empty` (it is also left out when it is empty). That one list
// serves both writing and reading.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <span>
#include <string>

namespace lanescope {

using Json = nlohmann::ordered_json;

// An object copies all that it holds each time that it grows.
inline void reserve_fields(Json& object, std::size_t more) {
  object.get_ref<Json::object_t&>().reserve(object.size() + more);
}

class FieldWriter {
 public:
  explicit FieldWriter(Json& object) : object_(object = Json::object()) { reserve_fields(object, usual_fields); }

  void required(std::string_view name, const auto& value) { object_[std::string(name)] = value; }
  void defaulted(std::string_view name, const auto& value) { required(name, value); }
  template <typename Value>
  void unless_empty(std::string_view name, const Value& value) {
    if (value != Value()) required(name, value);
  }

 private:
  static constexpr std::size_t usual_fields = 12;

  Json& object_;
};

template <typename Value>
concept JsonRecord = requires(const Value& value, FieldWriter writer) { fields(value, writer); };

enum class Letters : std::uint8_t { utf8, ascii };  // in ASCII, no character of the user's can steer a terminal

// On one line. A byte that is not UTF-8 becomes U+FFFD, as names and paths may have such.
inline std::string json_text(const Json& value, Letters letters = Letters::utf8) {
  return value.dump(-1, ' ', letters == Letters::ascii, Json::error_handler_t::replace);
}

// The text of `object` with one more field, a list whose entries are text already, each on a line of its own. The tree
// of a whole report would take ten times the memory of its text.
inline std::string json_text(Json object, const char* list, std::span<const std::string> entries, Letters letters) {
  object[list] = Json::array();
  std::string text = json_text(object, letters);
  text.resize(text.size() - std::string_view("]}").size());
  for (const std::string& entry : entries) text.append(&entry == entries.data() ? "\n" : ",\n").append(entry);
  return std::move(text) + "\n]}\n";
}

}  // namespace lanescope

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(lanescope::Json& out, const std::optional<Value>& value) {
    if (value) out = *value;
  }
};

template <lanescope::JsonRecord Record>
struct nlohmann::adl_serializer<Record> {
  static void to_json(lanescope::Json& out, const Record& record) {
    lanescope::FieldWriter writer(out);
    fields(record, writer);
  }
};
