#include "core/model/profile_builder.hpp"

#include <ranges>

namespace lanescope {
namespace {

template <typename Key>
std::optional<std::uint32_t> find_index(const std::multimap<Key, std::uint32_t>& indices, const Key& key,
                                        auto matches) {
  for (auto [entry, end] = indices.equal_range(key); entry != end; ++entry) {
    if (matches(entry->second)) return entry->second;
  }
  return std::nullopt;
}

PerMetric<bool> metrics_of(const Kernel& kernel) {
  PerMetric<bool> measured;
  for (const ShapeCounts& counts : kernel.shapes) {
    for (const MetricName& name : metrics) measured[name.metric] |= !counts.columns[name.metric].empty();
  }
  return measured;
}

// Not by the cubin's id where the SASS tells, as stored profiles have ids from more than one hash function.
// Nor by the PTX, which some lack.
bool is_same_build(const Kernel& one, const Kernel& other) {
  const auto without_ptx = [](const Code& code) {
    return std::tie(code.offsets, code.sass, code.location, code.locations, code.functions);
  };
  return one.device == other.device && (one.code.has_sass() || one.cubin == other.cubin) &&
         one.resources == other.resources && without_ptx(one.code) == without_ptx(other.code) &&
         metrics_of(one) == metrics_of(other);
}

void add_to(Kernel& sum, const Kernel& part) {
  for (const auto& [shape, columns] : part.shapes) {
    ShapeCounts& entry = entry_for_block(sum.shapes, shape.block);
    entry.shape.add_launches(shape);
    add_columns(entry.columns, columns);
  }
  add_columns(sum.extrapolated, part.extrapolated);
  for (const auto& [reason, launches] : part.unmeasured) sum.unmeasured[reason] += launches;
  sum.spread.add(part.spread);
  sum.engines.add(part.engines);
  sum.duration.add(part.duration);
  add_columns(sum.samples, part.samples);
  sum.has_samples_of_copies |= part.has_samples_of_copies;
  add_uncertainty(sum.uncertainty, part.uncertainty);
}

// Returns where each function starts.
std::map<std::string, std::size_t> lay_out(const KernelSums& sums, const DescribeSection& describe, CodeBuilder& code) {
  std::map<std::string, std::size_t> counted;  // instructions
  for (const ShapeSums& shape : sums.shapes) {
    for (const auto& [symbol, columns] : shape.functions) {
      for (const Column& column : columns.values) counted[symbol] = std::max(counted[symbol], column.size());
    }
  }
  std::map<std::string, std::size_t> starts;
  const auto append = [&](const std::string& symbol, std::size_t instructions) {
    CodeBuilder::Section section = describe(symbol, code);
    if (section.functions.empty()) section.functions = {{symbol, 0}};
    section.instructions = std::max(section.instructions, instructions);
    starts[symbol] = code.add_section(std::move(section));
  };
  if (const auto own = counted.extract(sums.symbol)) append(own.key(), own.mapped());
  for (const auto& [symbol, instructions] : counted) append(symbol, instructions);
  return starts;
}

}  // namespace

std::uint32_t ProfileBuilder::add_device(const Device& device, const std::string& identity) {
  for (const auto [index, known] : std::views::enumerate(profile_.devices)) {
    if (known == device && device_identities_[index] == identity) return index;
  }
  profile_.devices.push_back(device);
  device_identities_.push_back(identity);
  return profile_.devices.size() - 1;
}

std::uint32_t ProfileBuilder::add_source(SourceFile source, std::uint64_t variant) {
  const std::pair key(source.path, variant);
  const auto has_same_text = [&](std::uint32_t file) { return profile_.sources[file].bytes == source.bytes; };
  if (const auto known = find_index(sources_by_path_, key, has_same_text)) return *known;
  profile_.sources.push_back(std::move(source));
  return sources_by_path_.emplace(key, profile_.sources.size() - 1)->second;
}

std::optional<std::uint32_t> ProfileBuilder::add_kernel(Kernel kernel) {
  if (kernel.code.size() == 0) {
    const auto [waiting, is_new] = without_code_.try_emplace({kernel.device, kernel.symbol}, kernel);
    if (!is_new) add_to(waiting->second, kernel);
    return std::nullopt;
  }
  const auto is_same = [&](std::uint32_t index) { return is_same_build(profile_.kernels[index], kernel); };
  if (const auto known = find_index(kernels_by_symbol_, kernel.symbol, is_same)) {
    add_to(profile_.kernels[*known], kernel);
    return known;
  }
  kernels_by_symbol_.emplace(kernel.symbol, profile_.kernels.size());
  profile_.kernels.push_back(std::move(kernel));
  return profile_.kernels.size() - 1;
}

void ProfileBuilder::add_note(const Note& note) {
  if (!std::ranges::contains(profile_.notes, note)) profile_.notes.push_back(note);
}

Profile ProfileBuilder::finish(Run run) {
  for (Kernel& kernel : without_code_ | std::views::values) {
    const auto build = kernels_by_symbol_.find(kernel.symbol);
    if (kernels_by_symbol_.count(kernel.symbol) == 1 && profile_.kernels[build->second].device == kernel.device) {
      add_to(profile_.kernels[build->second], kernel);
    } else {
      profile_.kernels.push_back(std::move(kernel));
    }
  }
  profile_.run = std::move(run);
  shorten_paths(profile_.sources);
  return std::move(profile_);
}

Kernel kernel_with_code(const KernelSums& sums, const PerMetric<bool>& collected, const DescribeSection& describe) {
  CodeBuilder code;
  const std::map<std::string, std::size_t> starts = lay_out(sums, describe, code);
  Kernel kernel{.symbol = sums.symbol,
                .cubin = sums.cubin,
                .resources = sums.resources,
                .unmeasured = sums.unmeasured,
                .code = code.take(),
                .spread = sums.spread,
                .uncertainty = sums.uncertainty,
                .engines = sums.engines,
                .duration = sums.duration,
                .has_samples_of_copies = sums.has_samples_of_copies};
  const auto joined = [&](const CountsByFunction& functions, const PerMetric<bool>& even_if_zero) {
    Columns columns;
    if (functions.empty()) return columns;
    for (const MetricName& name : metrics) columns[name.metric].resize(even_if_zero[name.metric] ? 1 : 0);
    for (const auto& [symbol, part] : functions) {
      if (starts.contains(symbol)) add_columns(columns, part, starts.at(symbol));
    }
    for (SparseColumn& column : columns.stalls | std::views::values)
      column.erase(column.lower_bound(kernel.code.size()), column.end());
    for (Column& column : columns.values) column.resize(column.empty() ? 0 : kernel.code.size());
    for (Column* column : {&columns.unsampled_threads, &columns.sampling_error})
      column->resize(column->empty() ? 0 : kernel.code.size());
    return columns;
  };
  for (const ShapeSums& shape : sums.shapes) kernel.shapes.push_back({shape.shape, joined(shape.functions, collected)});
  kernel.extrapolated = joined(sums.extrapolated, {});
  kernel.samples = joined(sums.samples, {});
  return kernel;
}

}  // namespace lanescope
