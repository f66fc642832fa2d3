#include "core/record/binaries.hpp"

#include <format>
#include <mutex>

#include "core/record/toolkit.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"
#include "core/support/processes.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// Starting nvdisasm takes as long as disassembling this many.
constexpr std::size_t instructions_per_batch = 8'000;

struct Batch {
  CubinId id = 0;
  std::vector<std::size_t> symbol_indices;
  std::size_t instructions = 0;
};

// Without indices, all functions.
Listing disassemble(const fs::path& nvdisasm, const fs::path& cubin, const std::vector<std::size_t>& symbol_indices) {
  Command command{nvdisasm, "-c", cubin};
  if (!symbol_indices.empty()) command.insert(command.end(), {"-fun", join(symbol_indices, ",")});
  return parse_listing(output_of(command));
}

std::map<CubinId, std::set<std::string>> functions_that_ran(const Spool& spool) {
  std::map<CubinId, std::set<std::string>> functions;
  for (const KernelSums& kernel : spool.sum.kernels) {
    for (const ShapeSums& shape : kernel.shapes) {
      for (const auto& [symbol, columns] : shape.functions) functions[kernel.cubin.value()].insert(symbol);
    }
  }
  return functions;
}

void add_batches(CubinId id, const Cubin& cubin, const std::set<std::string>& symbols, std::vector<Batch>& batches) {
  for (const std::string& symbol : symbols) {
    const Cubin::Section* section = cubin.find(symbol);
    if (section == nullptr) continue;
    if (batches.empty() || batches.back().id != id || batches.back().instructions >= instructions_per_batch) {
      batches.push_back({id});
    }
    batches.back().symbol_indices.push_back(section->symbol_index);
    batches.back().instructions += section->instructions();
  }
}

void disassemble_all(std::vector<Batch> batches, const Spool& spool, Binaries& binaries) {
  const fs::path nvdisasm = find_nvdisasm();
  std::ranges::sort(batches, std::greater(), &Batch::instructions);  // so that the longest does not start last
  std::mutex mutex;
  for_each_index(batches.size(), [&](std::size_t i) {
    try {
      Listing listing = disassemble(nvdisasm, spool.cubins.at(batches[i].id), batches[i].symbol_indices);
      if (listing.size() < batches[i].symbol_indices.size()) throw Error("{} left functions out", nvdisasm.string());
      const std::scoped_lock lock(mutex);
      binaries.by_id.at(batches[i].id).listing.merge(listing);
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex);
      binaries.problems.insert(std::format(
          "Some SASS text is missing ({}). Name an nvdisasm that is as new as the program's CUDA in "
          "LANESCOPE_NVDISASM. For a Volta GPU it must be that of CUDA 12, as CUDA 13 cannot read its code.",
          error.what()));
    }
  });
}

}  // namespace

void EarlyListings::start(const fs::path& spool_folder) {
  constexpr std::size_t max_cubins = 4;  // more would take the program's cores
  constexpr std::uintmax_t max_bytes = 2 * instructions_per_batch * instruction_bytes;
  if (has_seen_enough_) return;
  const std::vector<fs::path> cubins = cubins_in(spool_folder);
  has_seen_enough_ = cubins.size() > max_cubins;
  for (const fs::path& cubin : cubins) {
    std::error_code ignored;
    if (by_name_.size() == max_cubins || by_name_.contains(cubin.filename()) ||
        fs::file_size(cubin, ignored) > max_bytes)
      continue;
    by_name_[cubin.filename()] =
        std::async(std::launch::async, [=] { return disassemble(find_nvdisasm(), cubin, {}); });
  }
}

std::optional<Listing> EarlyListings::take(const fs::path& cubin) {
  try {
    const auto started = by_name_.extract(cubin.filename());
    return started ? std::optional(started.mapped().get()) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Binaries read_binaries(const Spool& spool, EarlyListings early) {
  Binaries binaries;
  std::vector<Batch> batches;
  for (const auto& [id, symbols] : functions_that_ran(spool)) {
    Binary& binary = binaries.by_id[id];
    binary.id = id;
    if (!spool.cubins.contains(id)) {
      binaries.problems.insert(
          "Some GPU code could not be saved. Set TMPDIR to a folder with free space and record again.");
      continue;
    }
    try {
      const fs::path& path = spool.cubins.at(id);
      binary.folder = path.parent_path();
      const Cubin& cubin = binary.cubin.emplace(binary.file.emplace(path).bytes());
      binary.listing = early.take(path).value_or(Listing());
      if (binary.listing.empty()) add_batches(id, cubin, symbols, batches);
      binary.lines = read_line_table(cubin);
    } catch (const std::exception& error) {
      binaries.problems.insert(std::format(
          "A cubin could not be read ({}), so some source lines are missing. Please report this.", error.what()));
    }
  }
  try {
    disassemble_all(std::move(batches), spool, binaries);
  } catch (const Error& error) {
    binaries.problems.insert(error.what());
  }
  return binaries;
}

}  // namespace lanescope
