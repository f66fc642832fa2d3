#pragma once

#include <set>

#include "core/binary/cubin.hpp"
#include "core/binary/listing.hpp"
#include "core/record/spool_reader.hpp"

namespace lanescope {

// What could be learnt from one cubin. A step that failed leaves its part empty.
struct Binary {
  std::optional<Cubin> cubin;
  LineTable lines;
  Listing listing;  // only of the functions that ran
};

struct Binaries {
  std::map<std::uint32_t, Binary> by_crc;
  std::set<std::string> problems;  // each with cause and remedy
};

Binaries read_binaries(const Spool& spool);

}  // namespace lanescope
