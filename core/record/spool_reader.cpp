#include "core/record/spool_reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

#include "cupti_collector/spool/checkpoint_json.hpp"

namespace lanescope {
namespace {

using KernelKey = std::tuple<std::string, std::string, std::optional<CubinId>>;  // device, symbol, cubin

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code ignored;
  const std::set<fs::path> sorted(fs::directory_iterator(folder, ignored), {});
  return {sorted.begin(), sorted.end()};
}

// A launch that was not measured may not know its cubin. If only one has such a kernel, it is that one.
void infer_cubins(std::vector<spool::Kernel>& kernels) {
  std::map<std::string, std::set<CubinId>> cubins_with;
  for (const spool::Kernel& kernel : kernels) {
    if (kernel.cubin) cubins_with[kernel.symbol].insert(*kernel.cubin);
  }
  for (spool::Kernel& kernel : kernels) {
    if (const auto& cubins = cubins_with[kernel.symbol]; cubins.size() == 1) kernel.cubin = *cubins.begin();
  }
}

std::vector<spool::Kernel> sum_equal_kernels(std::vector<spool::Kernel> parts) {
  std::vector<spool::Kernel> kernels;
  std::map<KernelKey, std::size_t> positions;
  for (spool::Kernel& part : parts) {
    const auto [position, is_new] = positions.try_emplace({part.device, part.symbol, part.cubin}, kernels.size());
    if (is_new) {
      kernels.push_back(std::move(part));
      continue;
    }
    spool::Kernel& kernel = kernels[position->second];
    for (const spool::ShapeCounts& shape : part.shapes) kernel.add(shape);
    kernel.spread.add(part.spread);
    for (const auto& [reason, launches] : part.unmeasured) kernel.unmeasured[reason] += launches;
    for (const auto& [function, columns] : part.extrapolated) add_columns(kernel.extrapolated[function], columns);
  }
  return kernels;
}

Spread spread_of(const spool::Kernel& kernel, const Rank& rank) {
  const auto sum_in = [](const spool::CountsByFunction& functions, Metric metric) {
    double sum = 0;
    for (const auto& [symbol, columns] : functions)
      sum = std::accumulate(columns[metric].begin(), columns[metric].end(), sum);
    return sum;
  };
  double warps = 0;
  double threads = 0;
  for (const spool::ShapeCounts& shape : kernel.shapes) {
    warps += sum_in(shape.functions, Metric::warp_instructions);
    threads += sum_in(shape.functions, Metric::thread_instructions);
  }
  if (warps == 0) return {};
  return Spread::of_one(fmt::format("rank {}", rank.number),
                        warps + sum_in(kernel.extrapolated, Metric::warp_instructions), threads / warps / warp_size);
}

spool::Checkpoint read_checkpoint(const fs::path& process) {
  spool::Checkpoint checkpoint;
  try {
    checkpoint = nlohmann::json::from_cbor(read_file(process / spool::checkpoint_file));
    const auto has_device = [&](const spool::Kernel& kernel) { return checkpoint.devices.contains(kernel.device); };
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
      if (spool::MeasuredDevice& known = all.sum.devices[uuid]; known.metrics.empty()) known = std::move(device);
    }
    for (spool::Kernel& kernel : part.kernels) {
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
    std::ifstream(process / spool::progress_file) >> part.launches >> part.measured >> part.slow_kernel;
    sum = {sum.launches + part.launches, sum.measured + part.measured, std::max(sum.slow_kernel, part.slow_kernel)};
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
