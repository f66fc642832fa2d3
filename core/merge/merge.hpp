#pragma once

#include <span>

#include "core/profile/limits.hpp"
#include "core/support/files.hpp"

namespace lanescope {

// Sums profiles, one after the other. Kernels are summed if they are the same code on the same kind of device.
class Merger {
 public:
  // `name` stands for a process that has no rank.
  void add(Profile part, const std::string& name);
  Profile finish();

 private:
  void add_run(const Run& run);
  std::uint32_t add_kernel(Kernel part);

  Profile sum_;
  SumCheck sums_;
  std::multimap<std::string, std::uint32_t> sources_by_path_;
  std::multimap<std::string, std::uint32_t> kernels_by_symbol_;
  std::map<std::pair<std::uint32_t, std::string>, Kernel> unmeasured_;  // by device and symbol
};

// It holds only a few of them in memory at a time.
Profile merge_files(std::span<const fs::path> files);

}  // namespace lanescope
