#include "core/support/cuda_tools.hpp"

#include <unistd.h>

#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {

std::vector<fs::path> toolkit_folders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    for (const fs::path& folder : folders_in(variable)) folders.push_back(folder);
  }
  if (const auto nvcc = find_executable("nvcc", folders_in("PATH"))) {
    folders.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  }
  folders.insert(folders.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  return folders;
}

std::optional<fs::path> path_in_variable(const char* variable) {
  const char* path = std::getenv(variable);
  if (path == nullptr || *path == '\0') return std::nullopt;
  if (access(path, R_OK) != 0 || !fs::is_regular_file(path)) {
    throw Error("{} names {}, which is not a file that can be read. Correct or unset it.", variable, path);
  }
  return fs::absolute(path);
}

std::optional<fs::path> find_tool(const char* name, const char* variable) {
  if (auto chosen = path_in_variable(variable)) return chosen;
  std::vector<fs::path> folders = folders_in("PATH");
  for (const fs::path& toolkit : toolkit_folders()) folders.push_back(toolkit / "bin");
  const std::optional<fs::path> found = find_executable(name, folders);
  return found ? std::optional(fs::absolute(*found)) : std::nullopt;
}

}  // namespace lanescope
