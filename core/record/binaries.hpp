#pragma once

#include <future>
#include <set>

#include "core/binary/cubin.hpp"
#include "core/binary/listing.hpp"
#include "core/record/spool_reader.hpp"

namespace lanescope {

// What could be learnt from one cubin. A step that failed leaves its part empty.
struct Binary {
  CubinId id = 0;
  std::vector<fs::path> source_copies;  // where to look first for each file of the line table
  std::optional<Cubin> cubin;
  std::map<std::string, Cubin::Section> listed_sections;  // for an import, which may have lines but no cubin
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
  void start(const fs::path& spool_folder);
  // None if it was not started, or failed.
  std::optional<Listing> take(const fs::path& cubin);

 private:
  std::map<fs::path, std::future<Listing>> by_name_;
  bool has_seen_enough_ = false;
};

Binaries read_binaries(const Spool& spool, EarlyListings early = {});

}  // namespace lanescope
