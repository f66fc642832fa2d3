// The one way in which Lanescope reads JSON: with simdjson, straight into records. writer.hpp says what a record is.
#pragma once

#include <simdjson.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace lanescope {

constexpr std::size_t max_json_depth = 32;

class JsonTooDeep : public std::runtime_error {
 public:
  JsonTooDeep() : runtime_error("it is nested too deeply") {}
};

// Throws std::exception if the JSON does not fit the value's type.
template <typename Value>
void read_json(simdjson::dom::element json, Value& value);

// Reads the fields of one record, and ignores those that it does not know.
class FieldReader {
 public:
  explicit FieldReader(simdjson::dom::object object) : object_(object) {}

  void required(std::string_view name, auto& value) { read_json(object_[name].value(), value); }
  void defaulted(std::string_view name, auto& value) {
    if (auto field = object_[name]; field.error() == simdjson::SUCCESS) read_json(field.value(), value);
  }
  void unless_empty(std::string_view name, auto& value) { defaulted(name, value); }

 private:
  simdjson::dom::object object_;
};

// A cast alone would make another number of 1e99 or -1.
template <std::integral Number>
Number whole_number_in(simdjson::dom::element json) {
  std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t> number = 0;
  if (json.get(number) != simdjson::SUCCESS || !std::in_range<Number>(number))
    throw std::runtime_error("a number is out of range");
  return static_cast<Number>(number);
}

template <typename Value>
void read_json(simdjson::dom::element json, Value& value) {
  if constexpr (requires(FieldReader reader) { fields(value, reader); }) {
    FieldReader reader(json.get_object().value());
    fields(value, reader);
  } else if constexpr (std::same_as<Value, bool> || std::same_as<Value, double>) {
    value = json.get<Value>().value();
  } else if constexpr (std::integral<Value>) {
    value = whole_number_in<Value>(json);
  } else if constexpr (std::same_as<Value, std::string>) {
    value = json.get_string().value();
  } else if constexpr (requires { value.has_value(); }) {
    json.is_null() ? value.reset() : read_json(json, value.emplace());
  } else if constexpr (requires { requires std::integral<typename Value::key_type>; }) {  // a list of pairs
    const simdjson::dom::array entries = json.get_array().value();
    for (const simdjson::dom::element entry : entries)
      read_json(entry.at(1).value(), value[whole_number_in<typename Value::key_type>(entry.at(0).value())]);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    const simdjson::dom::object entries = json.get_object().value();
    for (const auto [key, entry] : entries) read_json(entry, value[std::string(key)]);
  } else if constexpr (requires { value.emplace_back(); }) {
    const simdjson::dom::array entries = json.get_array().value();
    value.reserve(entries.size());
    for (const simdjson::dom::element entry : entries) read_json(entry, value.emplace_back());
  } else {  // a pair or an array
    std::size_t index = 0;
    std::apply([&](auto&... parts) { (read_json(json.at(index++).value(), parts), ...); }, value);
  }
}

class JsonDocument {
 public:
  explicit JsonDocument(const std::string& text) {
    if (parser_.allocate(text.size(), max_json_depth + 1) == simdjson::MEMALLOC) throw std::bad_alloc();
    auto parsed = parser_.parse(text);
    if (parsed.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (parsed.error() == simdjson::DEPTH_ERROR) throw JsonTooDeep();
    root_ = parsed.value();
  }
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  template <typename Value>
  [[nodiscard]] Value as() const {
    Value value{};
    read_json(root_, value);
    return value;
  }
  // Of a list in the outermost object, so that one past a limit need not be read.
  [[nodiscard]] std::size_t length_of(std::string_view list) const { return root_[list].get_array().value().size(); }

 private:
  simdjson::dom::parser parser_;
  simdjson::dom::element root_;
};

}  // namespace lanescope
