#pragma once

#include <memory>

#include "core/topics/all_topics.hpp"

namespace lanescope {

// What is worked out for a kernel, once. It points into the profile and the kernel.
class KernelAnalysis {
 public:
  KernelAnalysis(const Profile& profile, const Kernel& kernel);

  KernelAnalysis(const KernelAnalysis&) = delete;
  KernelAnalysis& operator=(const KernelAnalysis&) = delete;

  [[nodiscard]] bool has_forecast() const { return forecast_.has_value(); }
  [[nodiscard]] DiagnosedKernel in(const Topic& topic) const {
    return {profile_, counts, diagnoses_[position_of(topic)]};
  }
  // `instructions` are in rising order.
  [[nodiscard]] Explanation explain(const Topic& topic, std::span<const std::uint32_t> instructions) const;

  // If all of these causes of its diagnosis were mended, the largest first. None if there is no forecast.
  [[nodiscard]] std::optional<Gain> gain_of(const Topic& topic, std::span<const Cause* const> causes) const;

  const KernelCounts counts;

 private:
  const Profile& profile_;
  std::vector<Diagnosis> diagnoses_;  // by topic
  std::optional<Forecast> forecast_;
};

// The analysis of a profile's kernels, which reports, pictures and the window all start from. It points into the
// profile.
class Survey {
 public:
  // Of the kernels that a KernelPattern matches; of all for an empty one. Throws if there is none.
  explicit Survey(const Profile& profile, const std::string& pattern = {});

  [[nodiscard]] const Profile& profile() const { return profile_; }
  // Those whose cost is not known come first, then those that take the most time, or lose the most thread slots.
  [[nodiscard]] const std::vector<std::size_t>& kernels() const { return kernels_; }
  [[nodiscard]] const KernelAnalysis& of(std::size_t kernel) const { return *analyses_[kernel]; }
  [[nodiscard]] const Counts& total_of(std::size_t kernel) const { return of(kernel).counts.total(); }
  // The most important first, and of equal ones those that save most time. It is empty if nothing is worth fixing.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] std::vector<Finding> findings(const Topic& topic) const;
  // Whether a kernel's cost is not known, so that no share is one of the whole program.
  [[nodiscard]] bool lacks_a_kernel() const { return profile_.kernels[kernels_.front()].is_missing(); }
  // Of the kernels whose time is known.
  [[nodiscard]] double seconds() const { return seconds_; }
  // Whether findings are ranked by the time that they save.
  [[nodiscard]] bool has_forecasts() const { return has_forecasts_; }

 private:
  const Profile& profile_;
  std::vector<std::size_t> kernels_;
  std::vector<std::unique_ptr<const KernelAnalysis>> analyses_;
  std::vector<Finding> findings_;
  double seconds_ = 0;
  bool has_forecasts_ = false;
};

}  // namespace lanescope
