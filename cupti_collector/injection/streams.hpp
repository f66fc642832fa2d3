#pragma once

#include <map>
#include <vector>

#include "cupti_collector/injection/imports.hpp"

namespace lanescope::collector {

// Knows, without waiting, whether a context's work has finished: it keeps an event behind the last work on each stream.
// The streams themselves cannot be asked, as they may be destroyed or belong to another thread.
class Streams {
 public:
  static std::uint64_t id_of(CUstream stream);

  void mark(CUstream stream);
  bool all_finished();
  [[nodiscard]] bool is_only_busy(std::uint64_t stream) const { return busy_.size() == busy_.count(stream); }

 private:
  std::map<std::uint64_t, CUevent> busy_;
  std::vector<CUevent> spare_;  // the context frees them when it ends
};

}  // namespace lanescope::collector
