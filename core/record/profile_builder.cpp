#include "core/record/profile_builder.hpp"

#include "core/profile/source_text.hpp"
#include "core/record/source_snapshots.hpp"

namespace lanescope {
namespace {

class CodeBuilder {
 public:
  CodeBuilder(const Binary& binary, SourceSnapshots& sources) : binary_(binary), sources_(sources) {}

  // Returns the index of its first instruction.
  std::size_t append(const std::string& symbol, std::size_t counted_instructions) {
    const auto first = static_cast<std::uint32_t>(code_.size());
    const Cubin::Section* known = binary_.cubin ? binary_.cubin->find(symbol) : nullptr;
    if (binary_.listed_sections.contains(symbol)) known = &binary_.listed_sections.at(symbol);
    Cubin::Section section = known != nullptr ? *known : Cubin::Section{.functions = {{symbol, 0}}};
    section.instructions = std::max(section.instructions, counted_instructions);

    for (const Function& function : section.functions) {
      code_.functions.push_back({function.symbol, first + function.first_instruction});
    }
    for (std::uint32_t i = 0; i < section.instructions; ++i) code_.offsets.push_back(i * instruction_bytes);
    if (const auto sass = binary_.listing.find(symbol); sass != binary_.listing.end()) {
      code_.sass.insert(code_.sass.end(), sass->second.begin(), sass->second.end());
    }
    code_.sass.resize(code_.size());
    if (const auto rows = binary_.lines.rows_by_section.find(section.index);
        rows != binary_.lines.rows_by_section.end()) {
      append_locations(section, rows->second);
    }
    code_.location.resize(code_.size(), no_location);
    return first;
  }

  Code take() { return std::move(code_); }

 private:
  void append_locations(const Cubin::Section& section, const std::vector<LineTable::Row>& rows) {
    std::vector<std::int32_t> of_row;
    of_row.reserve(rows.size());
    for (const LineTable::Row& row : rows) {
      const std::int32_t call_site = row.inlined_at ? of_row[*row.inlined_at] : no_location;
      of_row.push_back(row.line == 0 ? call_site
                                     : intern({source_of(row.file), row.line, call_site, std::string(row.function)}));
    }
    for (const std::optional<std::size_t>& row : row_of_each_instruction(section, rows)) {
      code_.location.push_back(row ? of_row[*row] : no_location);
    }
  }

  std::uint32_t source_of(std::size_t file) {
    const auto [source, is_new] = source_indices_.try_emplace(file);
    if (is_new) source->second = sources_.index_of(binary_.lines.files[file], binary_.source_copies[file], binary_.id);
    return source->second;
  }

  std::int32_t intern(const Location& location) {
    const auto [index, is_new] = location_indices_.try_emplace(location, code_.locations.size());
    if (is_new) code_.locations.push_back(location);
    return index->second;
  }

  const Binary& binary_;
  SourceSnapshots& sources_;
  Code code_;
  std::map<std::size_t, std::uint32_t> source_indices_;
  std::map<Location, std::int32_t> location_indices_;
};

// Lays out the kernel and then its callees, and returns where each starts.
std::map<std::string, std::size_t> lay_out(const spool::Kernel& counted, CodeBuilder& code) {
  std::map<std::string, std::size_t> lengths;
  for (const spool::ShapeCounts& shape : counted.shapes) {
    for (const auto& [symbol, columns] : shape.functions) {
      for (const Column& column : columns.values) lengths[symbol] = std::max(lengths[symbol], column.size());
    }
  }
  std::map<std::string, std::size_t> starts;
  if (const auto own = lengths.extract(counted.symbol)) starts[own.key()] = code.append(own.key(), own.mapped());
  for (const auto& [symbol, length] : lengths) starts[symbol] = code.append(symbol, length);
  return starts;
}

void fill_up(Columns& columns, std::size_t instructions) {
  for (Column& column : columns.values) column.resize(column.empty() ? 0 : instructions);
}

Kernel build_kernel(const spool::Kernel& counted, const std::vector<Metric>& collected, const Binary& binary,
                    SourceSnapshots& sources) {
  CodeBuilder code(binary, sources);
  const std::map<std::string, std::size_t> starts = lay_out(counted, code);
  Kernel kernel{.symbol = counted.symbol,
                .cubin = counted.cubin,
                .resources = counted.resources,
                .debug_build = binary.cubin && binary.cubin->is_debug_build(),
                .unmeasured = counted.unmeasured,
                .code = code.take(),
                .spread = counted.spread};
  for (const spool::ShapeCounts& shape : counted.shapes) {
    Columns& columns = kernel.shapes.emplace_back(ShapeCounts{shape.shape}).columns;
    if (shape.functions.empty()) continue;
    for (const Metric metric : collected) columns[metric].resize(kernel.code.size());
    for (const auto& [symbol, part] : shape.functions) add_columns(columns, part, starts.at(symbol));
    fill_up(columns, kernel.code.size());
  }
  for (const auto& [symbol, part] : counted.extrapolated) add_columns(kernel.extrapolated, part, starts.at(symbol));
  fill_up(kernel.extrapolated, kernel.code.size());
  return kernel;
}

}  // namespace

Profile build_profile(const Spool& spool, const Binaries& binaries, const fs::path& sources_under) {
  Profile profile{.run = {.partial = !spool.sum.complete, .problems = spool.sum.problems}};
  profile.run.problems.insert(profile.run.problems.end(), binaries.problems.begin(), binaries.problems.end());

  SourceSnapshots sources(sources_under);
  std::map<std::string, std::uint32_t> device_indices;
  const Binary no_binary;
  for (const spool::Kernel& counted : spool.sum.kernels) {
    const spool::MeasuredDevice& device = spool.sum.devices.at(counted.device);
    const auto [device_index, is_new] = device_indices.try_emplace(counted.device, profile.devices.size());
    if (is_new) profile.devices.push_back(device.device);

    const auto binary = counted.cubin ? binaries.by_id.find(*counted.cubin) : binaries.by_id.end();
    profile.kernels.push_back(
        build_kernel(counted, device.metrics, binary == binaries.by_id.end() ? no_binary : binary->second, sources));
    profile.kernels.back().device = device_index->second;
  }
  profile.sources = sources.take();
  shorten_paths(profile.sources);
  return profile;
}

}  // namespace lanescope
