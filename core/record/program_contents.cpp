#include "core/record/program_contents.hpp"

#include "core/machine_code/cubin.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/cuda_tools.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_fatbin_bytes = 32 << 20;  // more is a library's code, and takes seconds to unpack

bool has_code_to_unpack(const fs::path& program) {
  const MappedFile file(program);
  const std::size_t bytes = ElfFile(file.bytes()).section(".nv_fatbin").size();
  return bytes > 0 && bytes <= max_fatbin_bytes;
}

ProgramContents unpack(const fs::path& cuobjdump, const fs::path& program) {
  const TemporaryFolder folder;
  output_of({"env", "-C", folder.path(), fs::absolute(cuobjdump), "--extract-elf", "all", fs::absolute(program)});
  ProgramContents contents;
  bool has_lines = false;
  bool is_debug_build = false;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
    const MappedFile file(entry.path());
    const Cubin cubin(file.bytes());
    for (const auto& [symbol, section] : cubin.sections()) {
      if (!section.is_kernel) continue;
      contents.kernels.emplace(demangled(std::string(symbol)), symbol);
      has_lines = has_lines || !cubin.elf().section(".debug_line").empty();
      is_debug_build = is_debug_build || cubin.is_debug_build();
    }
  }
  if (is_debug_build) {
    contents.warning =
        "This program was built with -G, so you would measure debug code. Build it with -lineinfo instead.";
  } else if (!has_lines && !contents.kernels.empty()) {
    contents.warning = "This program was built without -lineinfo, so you will see its SASS but not its source lines.";
  }
  return contents;
}

}  // namespace

ProgramContents contents_of(const fs::path& program) {
  try {
    const std::optional<fs::path> cuobjdump = find_tool("cuobjdump", "LANESCOPE_CUOBJDUMP");
    return cuobjdump && fs::is_regular_file(program) && has_code_to_unpack(program) ? unpack(*cuobjdump, program)
                                                                                    : ProgramContents();
  } catch (const std::runtime_error&) {
    return {};  // the recording says what is wrong with the program, if anything is
  }
}

}  // namespace lanescope
