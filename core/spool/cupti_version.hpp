#pragma once

#include <dlfcn.h>

#include <cstdint>

namespace lanescope::spool {

// Whether a loaded CUPTI is older than 12.6. With 12.4, most programs get no counts.
inline bool is_too_old(void* cupti) {
  constexpr std::uint32_t version_of_12_6 = 24;
  std::uint32_t version = version_of_12_6;
  if (void* get = dlsym(cupti, "cuptiGetVersion")) reinterpret_cast<int (*)(std::uint32_t*)>(get)(&version);
  return version < version_of_12_6;
}

}  // namespace lanescope::spool
