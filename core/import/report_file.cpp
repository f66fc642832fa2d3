#include "core/import/report_file.hpp"

#include <protozero/pbf_reader.hpp>

#include <algorithm>

#include "core/machine_code/cursor.hpp"

namespace lanescope {
namespace {

using protozero::pbf_wire_type;

// The fields of a protocol buffer, by their numbers.
class Message {
 public:
  explicit Message(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::vector<Message> all(std::uint32_t field) const {
    std::vector<Message> found;
    for (auto in = reader(); in.next(field, pbf_wire_type::length_delimited);) {
      const protozero::data_view view = in.get_view();
      found.emplace_back(std::string_view(view.data(), view.size()));
    }
    return found;
  }
  [[nodiscard]] Message operator[](std::uint32_t field) const {
    const std::vector<Message> found = all(field);
    return found.empty() ? Message({}) : found.back();
  }
  [[nodiscard]] std::uint64_t number(std::uint32_t field) const {
    auto in = reader();
    return in.next(field, pbf_wire_type::varint) ? in.get_uint64() : 0;
  }
  [[nodiscard]] double real(std::uint32_t field) const {
    auto in = reader();
    return in.next(field, pbf_wire_type::fixed64) ? in.get_double() : 0;
  }
  [[nodiscard]] std::string_view text() const { return bytes_; }

 private:
  [[nodiscard]] protozero::pbf_reader reader() const { return {bytes_.data(), bytes_.size()}; }

  std::string_view bytes_;
};

// NOLINTBEGIN(performance-enum-size): they are passed as the numbers of fields
namespace block_header {
enum : std::uint32_t { sources = 1, results = 2, string_table = 4, payload_bytes = 5 };
}
namespace source_data {
enum : std::uint32_t { reference = 1, binary = 4, files = 8 };
}
namespace profile_result {
enum : std::uint32_t { symbol = 5, grid = 10, block = 11, metrics = 13, source = 15 };
}
namespace metric_value {
enum : std::uint32_t { text = 1, real = 3, small_number = 4, number = 5 };
}
// NOLINTEND(performance-enum-size)

Message next_message(Cursor& in) { return Message(in.take(in.fixed<std::uint32_t>())); }

Dim3 size_in(const Message& size) {
  const auto along = [&](std::uint32_t axis) { return static_cast<std::uint32_t>(size.number(axis)); };
  return {along(1), along(2), along(3)};
}

LaunchDetails details_in(const Message& result, const std::vector<Message>& strings) {
  std::map<std::string_view, Message> values;
  for (const Message& metric : result.all(profile_result::metrics)) {
    if (const std::uint64_t name = metric.number(1); name < strings.size())
      values.emplace(strings[name].text(), metric[2]);
  }
  const auto value_of = [&](std::string_view name) { return values.contains(name) ? values.at(name) : Message({}); };
  const auto number = [&](std::string_view name) {
    const Message value = value_of(name);
    const double real = value.real(metric_value::real);
    return value.number(metric_value::small_number) + value.number(metric_value::number) +
           static_cast<std::uint64_t>(real > 0 && real < 0x1p63 ? real : 0);
  };
  const auto small = [&](std::string_view name) { return static_cast<int>(number(name)); };

  LaunchDetails details{
      .device = {std::string(value_of("device__attribute_display_name")[metric_value::text].text()),
                 small("device__attribute_compute_capability_major"),
                 small("device__attribute_compute_capability_minor")},
      .resources = {small("launch__registers_per_thread"), small("launch__shared_mem_per_block_static")}};
  if (const Dim3 block = size_in(result[profile_result::block]); volume(block) > 0) {
    details.shape.block = block;
    details.shape.grids = {{size_in(result[profile_result::grid]),
                            static_cast<std::uint32_t>(number("launch__shared_mem_per_block_dynamic")), 1}};
  }
  for (const auto& [limit, attribute] : {std::pair("multiprocessors", "multiprocessor_count"),
                                         {"clock_khz", "clock_rate"},
                                         {"memory_clock_khz", "memory_clock_rate"},
                                         {"memory_bus_bits", "global_memory_bus_width"},
                                         {"singles_per_double", "single_to_double_precision_perf_ratio"}}) {
    if (const int value = small(std::string("device__attribute_") + attribute); value > 0)
      details.device.limits[limit] = value;
  }
  const std::uint64_t nanoseconds = number("gpu__time_duration.sum");
  if (nanoseconds == 0) return details;
  details.shape.counters = {{counter::launches, 1}, {counter::nanoseconds, nanoseconds}};
  details.duration = {.launches = 1, .nanoseconds = nanoseconds, .timed_launches = 1};
  for (const auto& [name, metric] : {std::pair(unit::multiprocessors, "sm__"),
                                     {unit::l1, "l1tex__"},
                                     {unit::l2, "lts__"},
                                     {unit::dram, "dram__"},
                                     {unit::dram, "gpu__dram_"}}) {
    const double percent =
        value_of(metric + std::string("throughput.avg.pct_of_peak_sustained_elapsed")).real(metric_value::real);
    if (percent > 0 && percent <= 100)
      details.duration.busy_nanoseconds[name] =
          static_cast<std::uint64_t>(percent / 100 * static_cast<double>(nanoseconds));
  }
  return details;
}

}  // namespace

ReportFile read_report_file(std::string_view bytes) {
  ReportFile report;
  std::vector<Message> strings;
  std::map<std::uint64_t, std::string_view> cubins;
  Cursor in(bytes, report_signature.size());
  next_message(in);  // the version
  while (!in.is_at_end()) {
    const Message header = next_message(in);
    std::ranges::copy(header[block_header::string_table].all(1), std::back_inserter(strings));
    Cursor payload(in.take(header.number(block_header::payload_bytes)));
    for (std::uint64_t left = header.number(block_header::sources); left > 0; --left) {
      const Message source = next_message(payload);
      if (const std::string_view cubin = source[source_data::binary].text(); !cubin.empty())
        cubins[source.number(source_data::reference)] = cubin;
      for (const Message& file : source[source_data::files].all(1)) {
        if (!file[2].text().empty()) report.sources[file[1].text()] = file[2].text();
      }
    }
    for (std::uint64_t left = header.number(block_header::results); left > 0; --left) {
      const Message result = next_message(payload);
      report.launches[result[profile_result::symbol].text()].emplace_back(details_in(result, strings)).cubin =
          cubins[result[profile_result::source].number(source_data::reference)];
    }
  }
  return report;
}

}  // namespace lanescope
