#include "core/record/toolkit.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <format>
#include <memory>

#include "core/record/driver.hpp"
#include "core/spool/checkpoint.hpp"
#include "core/spool/cupti_version.hpp"
#include "core/support/cuda_tools.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

// A library that does not load is left to the collector, which says why.
bool is_too_old(const fs::path& cupti) {
  if (cupti.extension() == ".13") return false;  // saves loading it
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(cupti.c_str(), RTLD_LAZY), dlclose);
  return library != nullptr && spool::is_too_old(library.get());
}

class CuptiTooOld : public Error {
 public:
  explicit CuptiTooOld(const fs::path& cupti)
      : Error(
            "{} is older than CUPTI 12.6, and would measure nothing. Name a later libcupti.so in LANESCOPE_CUPTI; it "
            "also serves programs that were built with an earlier CUDA.",
            cupti.string()) {}
};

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
  if (auto found = find_tool("nvdisasm", "LANESCOPE_NVDISASM")) return *found;
  throw Error(
      "nvdisasm was not found, so there is no SASS text. It comes with the CUDA toolkit, or as cuda-nvdisasm in conda: "
      "put it on PATH, or name it in LANESCOPE_NVDISASM, and record again.");
}

fs::path find_cupti(int driver_version) {
  if (auto chosen = path_in_variable(spool::cupti_variable)) {
    if (is_too_old(*chosen)) throw CuptiTooOld(*chosen);
    return *chosen;
  }
  std::vector<fs::path> folders = folders_in("LD_LIBRARY_PATH");
  for (const fs::path& toolkit : toolkit_folders()) {
    for (const char* folder : {"extras/CUPTI/lib64", "lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
      folders.push_back(toolkit / folder);
    }
  }
  std::optional<fs::path> too_old;
  const auto with_major = [&](int major) -> std::optional<fs::path> {
    for (const fs::path& folder : folders) {
      const fs::path library = folder / std::format("libcupti.so.{}", major);
      if (access(library.c_str(), R_OK) != 0) continue;
      if (!is_too_old(library)) return fs::absolute(library);
      too_old = library;
    }
    return std::nullopt;
  };
  const int newest = driver_version / 1000;
  for (int major = newest; major >= oldest_cuda / 1000; --major) {
    if (auto library = with_major(major)) return *library;
  }
  if (too_old) throw CuptiTooOld(*too_old);
  if (const auto newer = with_major(newest + 1)) {
    throw Error(
        "{} is too new for the driver, which supports CUDA {}. Update the driver, or name a libcupti.so.{} in "
        "LANESCOPE_CUPTI.",
        newer->string(), newest, newest);
  }
  throw Error(
      "No CUPTI for CUDA {} or earlier was found. It comes with the CUDA toolkit: set CUDA_HOME to that, or name "
      "libcupti.so in LANESCOPE_CUPTI.",
      driver_version / 1000);
}

std::map<std::string, std::string> collector_variables(const spool::Selection& selection) {
  const int version = driver_version();
  std::map<std::string, std::string> variables = spool::as_variables(selection);
  variables["CUDA_INJECTION64_PATH"] = find_collector();
  if (!selection.nvtx_range.empty()) variables["NVTX_INJECTION64_PATH"] = find_collector();
  try {
    variables[spool::cupti_variable] = find_cupti(version);
  } catch (const CuptiTooOld&) {
    throw;
  } catch (const Error&) {
    // The program may bring its own, or else the collector will say so.
    if (!folders_in(spool::cupti_variable).empty()) throw;
  }
  return variables;
}

}  // namespace lanescope
