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

constexpr std::size_t max_early_cubins = 4;  // more would take the program's cores
constexpr std::uintmax_t max_early_bytes = 2 * instructions_per_batch * instruction_bytes;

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

std::future<Listing> start_disassembling(const fs::path& cubin) {
  return std::async(std::launch::async, [=] { return disassemble(find_nvdisasm(), cubin, {}); });
}

// Those that are not compressed, and have code. Each may be followed by other bytes.
std::vector<std::string_view> cubins_in_fatbin(std::string_view fatbin) {
  std::vector<std::string_view> cubins;
  for (std::size_t at = fatbin.find(ELFMAG); at != std::string_view::npos;) {
    const std::size_t start = std::exchange(at, fatbin.find(ELFMAG, at + 1));
    const std::string_view bytes = fatbin.substr(start, at - start);
    if (!Cubin(bytes).sections().empty()) cubins.push_back(bytes);
  }
  return cubins;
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
  if (!program_.empty()) start_on_the_program();
  if (has_seen_enough_) return;
  const std::vector<fs::path> cubins = cubins_in(spool_folder);
  has_seen_enough_ = cubins.size() > max_early_cubins;
  for (const fs::path& cubin : cubins) {
    std::error_code ignored;
    if (by_name_.size() == max_early_cubins || by_name_.contains(cubin.filename()) ||
        fs::file_size(cubin, ignored) > max_early_bytes)
      continue;
    std::future<Listing> guessed = take_guess(cubin);
    by_name_[cubin.filename()] = guessed.valid() ? std::move(guessed) : start_disassembling(cubin);
  }
}

// CUDA takes a third of a second to start, and until then nothing says which cubins will run.
void EarlyListings::start_on_the_program() {
  try {
    const MappedFile file(std::exchange(program_, {}));
    const std::string_view fatbin = ElfFile(file.bytes()).section(".nv_fatbin");
    if (fatbin.size() > max_early_cubins * max_early_bytes) return;
    const std::vector<std::string_view> cubins = cubins_in_fatbin(fatbin);
    if (cubins.empty() || cubins.size() > max_early_cubins) return;
    folder_ = std::make_unique<TemporaryFolder>();
    for (const std::string_view bytes : cubins) {
      const fs::path path = folder_->path() / spool::cubin_file(guesses_.size());
      replace_file(path, bytes);
      guesses_.emplace_back(bytes, start_disassembling(path));
    }
  } catch (const std::exception&) {
    return;  // it may be a script, and its cubins are disassembled once they have run
  }
}

std::future<Listing> EarlyListings::take_guess(const fs::path& cubin) {
  for (auto& [bytes, listing] : guesses_) {
    if (bytes.starts_with(read_start_of(cubin, bytes.size() + 1))) return std::move(listing);
  }
  return {};
}

std::optional<Listing> EarlyListings::take(const fs::path& cubin) {
  try {
    const auto started = by_name_.extract(cubin.filename());
    std::future<Listing> listing = started ? std::move(started.mapped()) : take_guess(cubin);
    return listing.valid() ? std::optional(listing.get()) : std::nullopt;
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
