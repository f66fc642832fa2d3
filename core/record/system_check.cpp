#include "core/record/system_check.hpp"

#include <unistd.h>

#include "core/record/toolkit.hpp"
#include "core/support/error.hpp"

namespace lanescope {
namespace {

std::string check_permission() {
  const bool restricted =
      read_start_of("/proc/driver/nvidia/params", 1 << 16).find("RmProfilingAdminOnly: 1") != std::string::npos;
  if (!restricted || geteuid() == 0) return "no restriction found";
  throw Error(
      "The driver may let only administrators profile. If recording fails, run as root, or load the nvidia module with "
      "NVreg_RestrictProfilingToAdminUsers=0.");
}

}  // namespace

std::vector<SystemCheck> check_system() {
  using enum SystemCheck::Result;
  std::vector<SystemCheck> checks;
  const auto check = [&](const char* subject, SystemCheck::Result if_it_fails, const auto& probe) {
    try {
      checks.push_back({subject, good, probe()});
    } catch (const Error& error) {
      checks.push_back({subject, if_it_fails, error.what()});
    }
    return checks.back().result == good;
  };

  const auto describe_driver = [] {
    return fmt::format("supports CUDA {}.{}", driver_version() / 1000, driver_version() % 1000 / 10);
  };
  if (check("Driver", blocks_recording, describe_driver)) {
    check("GPU", blocks_recording, first_gpu_name);
    check("Permission", warning, check_permission);
    check("CUPTI", warning, [] { return find_cupti(driver_version()); });  // the program may bring its own
  }
  check("Collector", blocks_recording, find_collector);
  check("nvdisasm", warning, find_nvdisasm);
  return checks;
}

}  // namespace lanescope
