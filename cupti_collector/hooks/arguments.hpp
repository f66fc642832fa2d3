#pragma once

#include <cuda.h>

#include <cstddef>
#include <vector>

#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// The parameters of a launch call that say what runs. CUPTI shows them to us before the driver reads them.
struct CallSite {
  CUfunction* function = nullptr;
  void*** arguments = nullptr;  // a pointer to each
  void*** extra = nullptr;      // or all in one buffer, if the call can take that

  // Whether its arguments are given in a way that we know.
  [[nodiscard]] bool takes_substitute() const;
  // A hash of its arguments.
  [[nodiscard]] std::size_t fingerprint(const LoadedKernel& kernel) const;
};

// The arguments of a substitute, which have to last until the call returns.
class SubstituteArguments {
 public:
  // False if the call lacks its arguments, so that the driver is to refuse it.
  bool put_into(const CallSite& site, const Substitute& substitute);

 private:
  std::vector<std::byte> buffer_;
  std::vector<void*> pointers_;
};

}  // namespace lanescope::collector
