#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cupti_collector/injection/imports.hpp"

namespace lanescope::collector {

// What the driver says about code and contexts. It says so while it holds locks of its own, so this class calls neither
// the driver nor CUPTI, and has a lock that nothing else waits under.
class Modules {
 public:
  void on_resource_event(CUpti_CallbackId event, const CUpti_ResourceData& data);

  [[nodiscard]] std::size_t bytes_ever_loaded(CUcontext context) const;
  [[nodiscard]] std::uint64_t unloads() const;
  // Whether a module with a kernel of this name has device functions that several kernels may call.
  [[nodiscard]] bool has_shared_functions(const std::string& kernel) const;

  // Each returns what is new since the last call.
  std::vector<std::string> take_cubins_that_ran();
  std::vector<CUcontext> take_destroyed_contexts();

 private:
  mutable std::mutex mutex_;
  std::map<CUcontext, std::size_t> loaded_bytes_;
  std::uint64_t unloads_ = 0;
  std::set<std::string> kernels_with_shared_functions_;
  std::set<std::uint32_t> modules_that_ran_;
  std::vector<std::string> cubins_that_ran_;
  std::vector<CUcontext> destroyed_contexts_;
};

}  // namespace lanescope::collector
