#pragma once

#include <future>
#include <set>

#include "core/machine_code/line_table.hpp"
#include "core/record/spool_reader.hpp"
#include "core/sass/listing.hpp"
#include "core/support/processes.hpp"

namespace lanescope {

// What could be learnt from one cubin. A step that failed leaves its part empty.
struct Binary {
  CubinId id = 0;
  fs::path folder;  // in the spool, with the copies of its sources
  std::optional<MappedFile> file;
  std::optional<Cubin> cubin;
  LineTable lines;
  Listing listing;  // at least of the functions that ran
};

struct Binaries {
  std::map<CubinId, Binary> by_id;
  std::set<std::string> problems;  // each with cause and remedy
};

// Disassembles small cubins while the program still runs: nvdisasm takes half a second just to start.
class EarlyListings {
 public:
  explicit EarlyListings(fs::path program = {}) : program_(std::move(program)) {}

  // Call it again and again. It starts on the cubins in the program's file, and then on those that have run.
  void start(const fs::path& spool_folder);
  // None if it was not started, or failed.
  std::optional<Listing> take(const fs::path& cubin);

 private:
  void start_on_the_program();
  // Not valid if it is none of the program's.
  std::future<Listing> take_guess(const fs::path& cubin);

  fs::path program_;
  std::unique_ptr<TemporaryFolder> folder_;                            // which outlives the jobs that read it
  std::vector<std::pair<std::string, std::future<Listing>>> guesses_;  // with their bytes
  std::map<fs::path, std::future<Listing>> by_name_;
  bool has_seen_enough_ = false;
};

Binaries read_binaries(const Spool& spool, EarlyListings early = EarlyListings());

}  // namespace lanescope
