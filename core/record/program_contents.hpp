// What can be told of a program's GPU code before it runs.
#pragma once

#include <map>
#include <string>

#include "core/support/files.hpp"

namespace lanescope {

struct ProgramContents {
  std::map<std::string, std::string> kernels;  // symbols, by the names that are printed
  std::string warning;                         // about how it was built
};

// Empty for a script, for a program with too much code or none, and if the toolkit has no cuobjdump.
ProgramContents contents_of(const fs::path& program);

}  // namespace lanescope
