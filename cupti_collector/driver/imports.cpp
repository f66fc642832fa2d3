#include "cupti_collector/driver/imports.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "core/spool/checkpoint.hpp"
#include "core/spool/cupti_version.hpp"

namespace lanescope::collector {
namespace {

constexpr const char* cupti_remedy =
    " Install CUPTI 12.6 or later (it comes with the CUDA toolkit), or set LANESCOPE_CUPTI to its libcupti.so.";

void* open_cupti() {
  // Two copies that are both in use would fight over the driver, and PyTorch brings its own.
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    void* loaded = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    api.cupti_is_the_programs = api.cupti_is_the_programs || loaded != nullptr;
    if (loaded != nullptr && !spool::is_too_old(loaded)) return loaded;
  }
  const char* path = std::getenv(spool::cupti_variable);
  if (path == nullptr) throw std::runtime_error(std::string("CUPTI was not found.") + cupti_remedy);
  // Up to 13.0, CUPTI loads these by bare name, which fails if its folder is not on the library path.
  for (const char* name : {"libnvperf_host.so", "libnvperf_target.so"}) {
    dlopen(std::filesystem::path(path).replace_filename(name).c_str(), RTLD_LAZY);
  }
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr)
    throw std::runtime_error(std::string("CUPTI did not load: ") + dlerror() + '.' + cupti_remedy);
  return library;
}

template <typename Function>
void import(Function& function, void* library, const char* name, const char* remedy) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw std::runtime_error(std::string(name) + " is missing." + remedy);
}

const char* remedy_for(CUptiResult result) {
  switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return "The driver lets only administrators profile. Run as root, or load the nvidia module with "
             "NVreg_RestrictProfilingToAdminUsers=0.";
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      return "The program or another profiler uses CUPTI already, and a process can have only one user. Turn that off.";
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
      return "This GPU, or the way in which it is virtualised, has no SASS metrics. Record on another machine.";
    case CUPTI_ERROR_HARDWARE_BUSY:
      return "Another program holds the GPU's counters. Stop the other profiler, or pause DCGM: dcgmi profile --pause.";
    default:
      return "Check that CUPTI is not of a later major version than the driver, and that no sandbox or other profiler "
             "is in the way.";
  }
}

}  // namespace

// cuda.h renames some functions by macro: the extra step makes the string of the new name.
#define LANESCOPE_STRING(name) #name
#define LANESCOPE_IMPORT(name) import(api.name, library, LANESCOPE_STRING(name), remedy);

void load_imports() {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY);
  const char* remedy = " Update the NVIDIA driver to one for CUDA 12.4 or later.";
  LANESCOPE_DRIVER_FUNCTIONS(LANESCOPE_IMPORT)
  import(api.event_elapsed_time, library, "cuEventElapsedTime", remedy);
  import(api.dependencies_of, library, "cuGraphNodeGetDependencies_v2", remedy);
  import(api.add_dependencies, library, "cuGraphAddDependencies_v2", remedy);
  library = api.cupti = open_cupti();
  remedy = cupti_remedy;
  LANESCOPE_CUPTI_FUNCTIONS(LANESCOPE_IMPORT)

  api.cuptiGetVersion(&api.cupti_version);
  if (spool::is_too_old(library)) throw std::runtime_error(std::string("CUPTI is older than 12.6.") + cupti_remedy);
  int driver = 0;
  api.cuDriverGetVersion(&driver);
  // From 13.0 on, CUPTI's version is the toolkit's, as 130100 for 13.1.
  if (const auto major = static_cast<int>(api.cupti_version / 10000); major > driver / 1000) {
    throw std::runtime_error("CUPTI is that of CUDA " + std::to_string(major) + ", but the driver supports only CUDA " +
                             std::to_string(driver / 1000) +
                             ". Update the driver, or set LANESCOPE_CUPTI to an older libcupti.so.");
  }
}

void load_range_profiler() {
  [[maybe_unused]] void* library = api.cupti;
  [[maybe_unused]] const char* remedy = " Hardware counters need CUPTI 12.6 or later.";
  LANESCOPE_RANGE_PROFILER_FUNCTIONS(LANESCOPE_IMPORT)
}

#undef LANESCOPE_IMPORT
#undef LANESCOPE_STRING

const char* start_profiler_on(CUdevice device) {
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  check(api.cuptiProfilerInitialize(&initialize), "start");
  CUpti_Device_GetChipName_Params chip{CUpti_Device_GetChipName_Params_STRUCT_SIZE};
  chip.deviceIndex = device;
  check(api.cuptiDeviceGetChipName(&chip), "identify the GPU");
  return chip.pChipName;
}

void restart_finalized_cupti() {
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  if (api.cupti_version < cupti_13_0) api.cuptiProfilerInitialize(&initialize);
}

void check(CUptiResult result, const char* action) {
  if (result == CUPTI_SUCCESS) return;
  const char* name = "unknown error";
  api.cuptiGetResultString(result, &name);
  throw std::runtime_error(std::string("CUPTI could not ") + action + " (" + name + "). " + remedy_for(result));
}

}  // namespace lanescope::collector
