#pragma once

#include "core/model/profile.hpp"

namespace lanescope {

// Puts a kernel's code together, one section after the other, with each location once.
class CodeBuilder {
 public:
  // Its index in Code::locations.
  std::int32_t add_location(const Location& location);

  // A function that has a section to itself.
  struct Section {
    std::vector<Function> functions;  // itself, then those that the compiler put behind it
    std::size_t instructions = 0;
    std::vector<std::string> sass;       // empty if it is not known
    std::vector<std::int32_t> location;  // likewise
    Ptx ptx;
  };
  // Returns the index of its first instruction.
  std::size_t add_section(Section section);

  Code take() { return std::move(code_); }

 private:
  Code code_;
  std::map<Location, std::int32_t> location_indices_;
};

}  // namespace lanescope
