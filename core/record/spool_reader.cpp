#include "core/record/spool_reader.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <format>
#include <fstream>
#include <ranges>

#include "core/json/reader.hpp"
#include "core/spool/checkpoint_fields.hpp"

namespace lanescope {
namespace {

using KernelKey = std::tuple<std::string, std::string, std::optional<CubinId>>;  // device, symbol, cubin

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code ignored;
  const std::set<fs::path> sorted(fs::directory_iterator(folder, ignored), {});
  return {sorted.begin(), sorted.end()};
}

// A launch that was not measured may not know its cubin. If only one has such a kernel, it is that one.
void infer_cubins(std::vector<KernelSums>& kernels) {
  std::map<std::string, std::set<CubinId>> cubins_with;
  for (const KernelSums& kernel : kernels) {
    if (kernel.cubin) cubins_with[kernel.symbol].insert(*kernel.cubin);
  }
  for (KernelSums& kernel : kernels) {
    if (const auto& cubins = cubins_with[kernel.symbol]; cubins.size() == 1) kernel.cubin = *cubins.begin();
  }
}

std::vector<KernelSums> sum_equal_kernels(std::vector<KernelSums> parts) {
  std::vector<KernelSums> kernels;
  std::map<KernelKey, std::size_t> positions;
  for (KernelSums& part : parts) {
    const auto [position, is_new] = positions.try_emplace({part.device, part.symbol, part.cubin}, kernels.size());
    if (is_new) {
      kernels.push_back(std::move(part));
      continue;
    }
    KernelSums& kernel = kernels[position->second];
    for (const ShapeSums& shape : part.shapes) kernel.add(shape);
    kernel.spread.add(part.spread);
    kernel.engines.add(part.engines);
    add_uncertainty(kernel.uncertainty, part.uncertainty);
    for (const auto& [reason, launches] : part.unmeasured) kernel.unmeasured[reason] += launches;
    add_columns(kernel.extrapolated, part.extrapolated);
    kernel.duration.add(part.duration);
    add_columns(kernel.samples, part.samples);
    kernel.has_samples_of_copies |= part.has_samples_of_copies;
  }
  return kernels;
}

Spread spread_of(const KernelSums& kernel, const Rank& rank) {
  ProcessTotals totals;
  for (const ShapeSums& shape : kernel.shapes) {
    for (const Columns& columns : shape.functions | std::views::values) totals.add_measured(columns);
  }
  for (const Columns& columns : kernel.extrapolated | std::views::values) totals.add_extrapolated(columns);
  return totals.spread(std::format("rank {}", rank.number));
}

spool::Checkpoint read_checkpoint(const fs::path& process) {
  spool::Checkpoint checkpoint;
  try {
    checkpoint = JsonDocument(read_file(process / spool::checkpoint_file)).as<spool::Checkpoint>();
    const auto has_device = [&](const KernelSums& kernel) { return checkpoint.devices.contains(kernel.device); };
    if (!std::ranges::all_of(checkpoint.kernels, has_device)) throw std::runtime_error("damaged");
    if (!fs::exists(process / spool::stale_file)) return checkpoint;
  } catch (const std::exception&) {
    checkpoint = {};
  }
  checkpoint.complete = false;
  checkpoint.problems.emplace_back(
      "A process could not save its latest counts. Set TMPDIR to a folder with free space and record again.");
  return checkpoint;
}

}  // namespace

Spool read_spool(const fs::path& folder) {
  Spool all{.sum = {.complete = true}};
  std::set<std::string> problems;
  for (const fs::path& process : entries_of(folder)) {
    spool::Checkpoint part = read_checkpoint(process);
    ++all.processes;
    if (part.rank) {
      all.ranks.insert(part.rank->number);
      all.sum.rank = part.rank;
    }
    all.sum.complete = all.sum.complete && part.complete;
    problems.insert(part.problems.begin(), part.problems.end());
    for (auto& [uuid, device] : part.devices) {
      if (spool::MeasuredDevice& known = all.sum.devices[uuid]; !known.collected[Metric::warp_instructions])
        known = std::move(device);
    }
    for (KernelSums& kernel : part.kernels) {
      if (kernel.cubin && fs::exists(process / spool::cubin_file(*kernel.cubin))) {
        all.cubins[*kernel.cubin] = process / spool::cubin_file(*kernel.cubin);
      }
      if (part.rank) kernel.spread = spread_of(kernel, *part.rank);
      all.sum.kernels.push_back(std::move(kernel));
    }
  }
  all.sum.problems.assign(problems.begin(), problems.end());
  infer_cubins(all.sum.kernels);
  all.sum.kernels = sum_equal_kernels(std::move(all.sum.kernels));
  return all;
}

bool has_running_process(const fs::path& folder) {
  return std::ranges::any_of(entries_of(folder), [](const fs::path& process) {
    const int file = open(process.c_str(), O_RDONLY | O_CLOEXEC);
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
  });
}

spool::Progress progress_in(const fs::path& folder) {
  spool::Progress sum;
  for (const fs::path& process : entries_of(folder)) {
    spool::Progress part;
    std::ifstream file(process / spool::progress_file);
    std::getline(file >> part.launches >> part.measured >> part.slow.symbol >> std::ws, part.slow.why_not_rewritten);
    sum = {sum.launches + part.launches, sum.measured + part.measured, std::max(sum.slow, part.slow)};
  }
  return sum;
}

std::vector<fs::path> cubins_in(const fs::path& folder) {
  std::vector<fs::path> cubins;
  for (const fs::path& process : entries_of(folder)) {
    std::ranges::copy_if(entries_of(process), std::back_inserter(cubins),
                         [](const fs::path& file) { return file.extension() == spool::cubin_file(0).extension(); });
  }
  return cubins;
}

}  // namespace lanescope
