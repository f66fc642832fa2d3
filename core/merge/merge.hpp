#pragma once

#include <span>

#include "core/model/profile_builder.hpp"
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

  ProfileBuilder builder_;
  Run run_;
  SumCheck sums_;
};

// It holds only a few of them in memory at a time.
Profile merge_files(std::span<const fs::path> files, Profile (*load)(const fs::path&));

}  // namespace lanescope
