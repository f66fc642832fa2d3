#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace lanescope {

// Calls `work` with 0 to count - 1, on all cores. Passes on an exception, once every thread has stopped.
template <typename Work>
void for_each_index(std::size_t count, const Work& work) {
  constexpr unsigned max_threads = 16;  // each may run an nvdisasm of some hundred megabytes
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;  // the others need not go on
      throw;
    }
  };
  const auto threads = std::min<std::size_t>({count, std::thread::hardware_concurrency(), max_threads});
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace lanescope
