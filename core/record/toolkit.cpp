#include "core/record/toolkit.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>

#include "core/support/error.hpp"
#include "core/support/processes.hpp"
#include "cupti_collector/spool/checkpoint.hpp"

namespace lanescope {
namespace {

constexpr int oldest_cuda = 12040;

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

template <typename... Arguments>
int call_driver(const char* function, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void* address = driver == nullptr ? nullptr : dlsym(driver, function);
  if (address == nullptr) {
    throw Error(
        "This machine has no NVIDIA driver (libcuda.so.1 was not found). Install it, or record on a machine with an "
        "NVIDIA GPU and open the profile here.");
  }
  return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
}

}  // namespace

fs::path find_collector() {
  if (auto chosen = path_in_variable("LANESCOPE_COLLECTOR")) return *chosen;
  fs::path collector = program_folder().parent_path() / "lib/liblanescope-collector.so";
  if (fs::exists(collector)) return collector;
  throw Error(
      "This Lanescope was built without a CUDA toolkit, so it cannot record. Install toolkit 12.4 or later, put its "
      "nvcc on PATH, and build again.");
}

fs::path find_nvdisasm() {
  if (auto chosen = path_in_variable("LANESCOPE_NVDISASM")) return *chosen;
  std::vector<fs::path> folders = folders_in("PATH");
  for (const fs::path& toolkit : toolkit_folders()) folders.push_back(toolkit / "bin");
  if (const auto found = find_executable("nvdisasm", folders)) return fs::absolute(*found);
  throw Error(
      "nvdisasm was not found, so there is no SASS text. It comes with the CUDA toolkit, or as cuda-nvdisasm in conda: "
      "put it on PATH, or name it in LANESCOPE_NVDISASM, and record again.");
}

fs::path find_cupti(int driver_version) {
  if (auto chosen = path_in_variable(spool::cupti_variable)) return *chosen;
  std::vector<fs::path> folders = folders_in("LD_LIBRARY_PATH");
  for (const fs::path& toolkit : toolkit_folders()) {
    for (const char* folder : {"extras/CUPTI/lib64", "lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
      folders.push_back(toolkit / folder);
    }
  }
  // A CUPTI of a later major version than the driver does not work.
  for (int major = driver_version / 1000; major >= oldest_cuda / 1000; --major) {
    for (const fs::path& folder : folders) {
      const fs::path library = folder / fmt::format("libcupti.so.{}", major);
      if (access(library.c_str(), R_OK) == 0) return fs::absolute(library);
    }
  }
  throw Error(
      "No CUPTI for CUDA {} or earlier was found. It comes with the CUDA toolkit: set CUDA_HOME to that, or name "
      "libcupti.so in LANESCOPE_CUPTI.",
      driver_version / 1000);
}

int driver_version() {
  int version = 0;
  call_driver("cuDriverGetVersion", &version);
  if (version < oldest_cuda) {
    throw Error("The NVIDIA driver supports only CUDA {}.{}. Update it to one for CUDA 12.4 or later.", version / 1000,
                version % 1000 / 10);
  }
  return version;
}

std::string first_gpu_name() {
  std::array<char, 256> name{};
  int result = call_driver("cuInit", 0U);
  if (result == 0) result = call_driver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
  if (result == 0) return name.data();
  const char* cause = nullptr;
  call_driver("cuGetErrorString", result, &cause);
  throw Error("The NVIDIA driver finds no GPU ({}). Check nvidia-smi and CUDA_VISIBLE_DEVICES.",
              cause == nullptr ? "unknown error" : cause);
}

}  // namespace lanescope
