#pragma once

#include "cupti_collector/choosing/chooser.hpp"
#include "cupti_collector/driver/code_changes.hpp"
#include "cupti_collector/driver/modules.hpp"

namespace lanescope::collector {

// The kernels of one context, by the handles that the program launches them with. Any thread may use it.
class LoadedKernels {
 public:
  LoadedKernels(CUcontext context, std::string device, Modules& modules, CodeChanges& code_changes,
                const Chooser& chooser)
      : context_(context),
        device_(std::move(device)),
        modules_(modules),
        code_changes_(code_changes),
        chooser_(chooser) {}

  // Takes a CUfunction or a CUkernel, as the launch calls do, and loads its code. Null for a bad handle.
  KernelPointer find(CUfunction handle);

 private:
  struct Known {
    KernelPointer kernel;
    std::uint64_t unloads = 0;  // of modules with a kernel of its name, when it was first seen
  };

  KernelPointer find_known(CUfunction handle);
  [[nodiscard]] Known describe(CUfunction function, const char* symbol) const;

  CUcontext context_;
  std::string device_;
  Modules& modules_;
  CodeChanges& code_changes_;
  const Chooser& chooser_;
  std::mutex mutex_;
  std::map<CUfunction, Known> known_;
  std::uint64_t unloads_seen_ = 0;
};

}  // namespace lanescope::collector
