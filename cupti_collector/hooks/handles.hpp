#pragma once

#include <map>
#include <mutex>

namespace lanescope::collector {

// What the collector has to remember about handles of the program, because the driver cannot be asked for it. Any
// thread may use it.
template <typename Handle, typename Value>
class ByHandle {
 public:
  void set(Handle handle, Value value) {
    const std::scoped_lock lock(mutex_);
    values_.insert_or_assign(handle, std::move(value));
  }
  void forget(Handle handle) {
    const std::scoped_lock lock(mutex_);
    values_.erase(handle);
  }
  // A default value for one that is not known.
  [[nodiscard]] Value of(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(handle);
    return found == values_.end() ? Value() : found->second;
  }

 private:
  mutable std::mutex mutex_;
  std::map<Handle, Value> values_;
};

}  // namespace lanescope::collector
