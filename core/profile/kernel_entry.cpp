#include "core/profile/kernel_entry.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <utility>

#include "common/json.hpp"
#include "core/profile/limits.hpp"

namespace lanescope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, inlined_at, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, symbol, first_instruction)

namespace {

using nlohmann::json;
using simdjson::dom::element;

template <typename Number>
std::string list_of(const std::vector<Number>& numbers) {
  return fmt::format(FMT_COMPILE("[{}]"), fmt::join(numbers, ","));
}

std::string object_of(const Columns& columns) {
  std::vector<std::string> fields;
  for (const MetricName& name : metrics) {
    if (!columns[name.metric].empty())
      fields.push_back(fmt::format(R"("{}":{})", name.stored, list_of(columns[name.metric])));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ","));
}

template <typename Number>
Number number_in(element stored) {
  const auto number = stored.get<std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>>().value();
  return checked_cast<Number>(&number);
}

std::string text_in(element stored) { return std::string(stored.get_string().value()); }

template <typename Read>
auto list_in(simdjson::dom::array stored, Read read) {
  std::vector<std::invoke_result_t<Read, element>> list;
  list.reserve(stored.size());
  for (const element each : stored) list.push_back(read(each));
  return list;
}

Columns columns_in(simdjson::dom::object stored) {
  Columns columns;
  for (const auto [key, column] : stored) {
    const auto* const name = std::ranges::find(metrics, key, &MetricName::stored);
    if (name != metrics.end())
      columns[name->metric] = list_in(column, [](element count) { return number_in<std::uint64_t>(count); });
  }
  return columns;
}

element parse(simdjson::dom::parser& parser, const std::string& text) {
  if (parser.allocate(text.size(), max_json_depth + 1) == simdjson::MEMALLOC) throw std::bad_alloc();
  auto result = parser.parse(text);
  if (result.error() == simdjson::MEMALLOC) throw std::bad_alloc();
  if (result.error() == simdjson::DEPTH_ERROR) throw PastLimit("levels of nesting", max_json_depth);
  return result.value();
}

Location location_in(element stored) {
  return {number_in<std::uint32_t>(stored["file"]), number_in<std::uint32_t>(stored["line"]),
          number_in<std::int32_t>(stored["inlined_at"]), text_in(stored["function"])};
}

Function function_in(element stored) {
  return {text_in(stored["symbol"]), number_in<std::uint32_t>(stored["first_instruction"])};
}

}  // namespace

std::string encode_kernel_entry(const Kernel& kernel) {
  const Code& code = kernel.code;
  std::vector<std::string> counts;
  counts.reserve(kernel.shapes.size());
  for (const ShapeCounts& shape : kernel.shapes) counts.push_back(object_of(shape.columns));
  return fmt::format(R"({{"offsets":{},"sass":{},"location":{},"locations":{},"functions":{},"counts":[{}]{}}})",
                     list_of(code.offsets), json_text<json>(code.sass), list_of(code.location),
                     json_text<json>(code.locations), json_text<json>(code.functions), fmt::join(counts, ","),
                     kernel.is_sampled() ? R"(,"extrapolated":)" + object_of(kernel.extrapolated) : "");
}

void check_nesting(const std::string& text) {
  simdjson::dom::parser parser;
  parse(parser, text);
}

void decode_kernel_entry(const std::string& text, Kernel& kernel) {
  simdjson::dom::parser parser;
  const element entry = parse(parser, text);
  kernel.code = {list_in(entry["offsets"], number_in<std::uint32_t>), list_in(entry["sass"], text_in),
                 list_in(entry["location"], number_in<std::int32_t>), list_in(entry["locations"], location_in),
                 list_in(entry["functions"], function_in)};
  for (std::size_t i = 0; i < kernel.shapes.size(); ++i) kernel.shapes[i].columns = columns_in(entry["counts"].at(i));
  if (const auto stored = entry["extrapolated"]; stored.error() == simdjson::SUCCESS)
    kernel.extrapolated = columns_in(stored);
}

}  // namespace lanescope
