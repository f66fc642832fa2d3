#include "core/record/spool_reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>

#include "cupti_collector/spool/checkpoint_json.hpp"

namespace lanescope {
namespace {

using KernelKey = std::tuple<std::string, std::string, std::optional<std::uint32_t>>;  // device, symbol, cubin

std::vector<fs::path> process_folders(const fs::path& folder) {
  std::error_code ignored;
  const std::set<fs::path> sorted(fs::directory_iterator(folder, ignored), {});
  return {sorted.begin(), sorted.end()};
}

// A launch that was not measured may not know its cubin. If only one has such a kernel, it is that one.
void infer_cubins(std::vector<spool::Kernel>& kernels) {
  std::map<std::string, std::set<std::uint32_t>> cubins_with;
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
    for (const auto& [reason, launches] : part.unmeasured) kernel.unmeasured[reason] += launches;
  }
  return kernels;
}

spool::Checkpoint read_checkpoint(const fs::path& process) {
  try {
    return nlohmann::json::from_cbor(read_file(process / spool::checkpoint_file));
  } catch (const std::exception&) {
    return {
        .problems = {"A process could not save its counts. Set TMPDIR to a folder with free space and record again."}};
  }
}

}  // namespace

Spool read_spool(const fs::path& folder) {
  Spool all{.sum = {.complete = true}};
  std::set<std::string> problems;
  for (const fs::path& process : process_folders(folder)) {
    spool::Checkpoint part = read_checkpoint(process);
    ++all.processes;
    all.sum.complete = all.sum.complete && part.complete;
    problems.insert(part.problems.begin(), part.problems.end());
    for (auto& [uuid, device] : part.devices) {
      if (spool::MeasuredDevice& known = all.sum.devices[uuid]; known.metrics.empty()) known = std::move(device);
    }
    for (spool::Kernel& kernel : part.kernels) {
      if (kernel.cubin && fs::exists(process / spool::cubin_file(*kernel.cubin))) {
        all.cubins[*kernel.cubin] = process / spool::cubin_file(*kernel.cubin);
      }
      all.sum.kernels.push_back(std::move(kernel));
    }
  }
  all.sum.problems.assign(problems.begin(), problems.end());
  infer_cubins(all.sum.kernels);
  all.sum.kernels = sum_equal_kernels(std::move(all.sum.kernels));
  return all;
}

bool has_running_process(const fs::path& folder) {
  return std::ranges::any_of(process_folders(folder), [](const fs::path& process) {
    const int file = open(process.c_str(), O_RDONLY | O_CLOEXEC);
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
  });
}

std::uint64_t launches_so_far(const fs::path& folder) {
  std::uint64_t launches = 0;
  for (const fs::path& process : process_folders(folder)) {
    launches += std::strtoull(read_start_of(process / spool::launches_file, 32).c_str(), nullptr, 10);
  }
  return launches;
}

}  // namespace lanescope
