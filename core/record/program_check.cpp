#include "core/record/program_check.hpp"

#include <unistd.h>

#include "core/machine_code/elf_file.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

constexpr std::string_view elf_signature = "\177ELF";
constexpr std::string_view archive_signature = "!<arch>";

bool is_object_or_library(const fs::path& path, std::string_view start) {
  constexpr std::size_t type_offset = 16;
  constexpr char relocatable = 1;
  if (start.starts_with(archive_signature)) return true;
  return start.starts_with(elf_signature) && start.size() > type_offset &&
         (start[type_offset] == relocatable || path.extension() == ".so" || path.extension() == ".cubin");
}

}  // namespace

fs::path find_program(const std::string& name) {
  std::error_code ignored;
  if (!name.contains('/')) {
    if (auto found = find_executable(name, folders_in("PATH"))) return *found;
    if (!fs::exists(name, ignored))
      throw Error("There is no program '{}' on PATH. Check the name, or give its path.", name);
    find_program("./" + name);  // says what else is wrong with it
    throw Error("There is no program '{0}' on PATH. For the one in this folder, write ./{0}.", name);
  }

  if (!fs::exists(name, ignored)) throw Error("There is no program {}. Check the path, or build it first.", name);
  if (!fs::is_regular_file(name)) throw Error("{} is a folder or a device, not a program. Name the executable.", name);
  const std::string start = read_start_of(name, 32);
  if (is_object_or_library(name, start)) {
    throw Error("{} is a library or an object file, not a program. Record a program that is linked with it.", name);
  }
  if (fs::path(name).extension() == ".cu") {
    throw Error("{0} is source code, not a program. Build it with 'nvcc -lineinfo {0}' and record the result.", name);
  }
  if (access(name.c_str(), X_OK) != 0) {
    throw Error("{} may not be executed. Allow it with chmod +x, or put its interpreter before it.", name);
  }
  return name;
}

bool shows_no_cuda(const Command& command) {
  if (command.size() > 1) return false;  // it may be a shell or a launcher, with the real program among its arguments
  const fs::path program = find_program(command[0]);
  if (read_start_of(program, elf_signature.size()) != elf_signature) return false;
  try {
    const MappedFile file(program);
    const ElfFile elf(file.bytes());
    const auto needs = [&](std::string_view name) { return elf.section(".dynstr").contains(name); };
    return !elf.find_section(".nv_fatbin") && !needs("libcud") && !needs("libcublas") && !needs("Py_");
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool is_python_script(const fs::path& path) { return path.extension() == ".py"; }

bool looks_like_program(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  const std::string start = read_start_of(path, 8);
  return start.starts_with(elf_signature) || start.starts_with(archive_signature) || start.starts_with("#!") ||
         is_python_script(path);
}

}  // namespace lanescope
