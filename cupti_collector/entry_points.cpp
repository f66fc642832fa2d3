// All that the collector's library exports.
#include <unistd.h>

#include <cstdlib>

#include "core/spool/checkpoint.hpp"
#include "cupti_collector/hooks/entry.hpp"
#include "cupti_collector/hooks/nvtx.hpp"
#include "cupti_collector/hooks/nvtx_payloads.hpp"

// NOLINTBEGIN(readability-identifier-naming)
// The driver calls this while it starts, in the library that CUDA_INJECTION64_PATH names.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  // A launcher may carry the variable to a node that has no such folder.
  const char* spool = std::getenv(lanescope::spool::folder_variable);
  if (spool != nullptr && access(spool, W_OK) == 0) lanescope::collector::start_collecting(spool);
  return 1;
}

// Each copy of NVTX in the program calls this, in the library that NVTX_INJECTION64_PATH names.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS));
  if (callbacks != nullptr) lanescope::collector::follow_ranges(*callbacks);
  return 1;
}

extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtxExtension(void* extension) {
  lanescope::collector::follow_payload_ranges(extension);
  return 1;
}
// NOLINTEND(readability-identifier-naming)
