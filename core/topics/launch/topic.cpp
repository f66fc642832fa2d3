#include "core/topics/launch/topic.hpp"

#include <format>

#include "core/topics/launch/launch_causes.hpp"
#include "core/topics/launch/launch_report.hpp"
#include "core/topics/launch/launch_words.hpp"

namespace lanescope::launch {
namespace {

// As a factor, if what limits them were cut until something else does. Registers can seldom be cut by more than half.
double room_for_more_warps(const Residency& residency) {
  double most = Counts::ratio(residency.max_warps, std::max(1, residency.warps()));
  for (const auto& [resource, blocks] : residency.shape->occupancy->limits) {
    if (blocks > residency.blocks) most = std::min(most, Counts::ratio(blocks, residency.blocks));
    if (blocks == residency.blocks && resource.contains("registers")) most = std::min(most, 2.0);
  }
  return std::max(1.0, most);
}

class Launches final : public Topic {
 public:
  Launches()
      : Topic({.name = "launch",
               .title = "Launch",
               .meaning = "Occupancy, and issued against executed instructions",
               .unit = "warp instruction",
               .needs = {Metric::warp_instructions},
               .kinds = {&kind::low_occupancy, &kind::small_grid, &kind::replay},
               .findings_title = "Launches",
               .findings_whole = "all launch losses",
               .json_list = "launch_findings",
               // Whether unused capacity costs time depends on what the kernel waits for.
               .highest_importance = Importance::moderate}) {}

  [[nodiscard]] Diagnosis diagnose(const KernelCounts& counts, const Device& device) const override {
    return {launch_causes(counts, device)};
  }
  [[nodiscard]] std::optional<Fix> fix_for(std::span<const Cause* const> causes,
                                           const DiagnosedKernel& subject) const override {
    if (causes.front()->is(kind::replay)) return std::nullopt;
    if (causes.front()->is(kind::small_grid)) return Fix{.uses_all_multiprocessors = true};
    return Fix{.times_the_warps = room_for_more_warps(main_residency(subject.counts, subject.device()).value())};
  }
  [[nodiscard]] std::string what_happens(const Cause& cause, const DiagnosedKernel& subject) const override {
    if (!cause.is(kind::low_occupancy)) return std::string(cause.kind->happens);
    return std::format("{} It has {}.", cause.kind->happens,
                       describe_occupancy(main_residency(subject.counts, subject.device()).value()));
  }
  [[nodiscard]] std::string cost_of(const Finding& finding) const override {
    return std::format("{} {}", describe_share(finding), finding.cause.kind->effect);
  }

  [[nodiscard]] std::string report_text(const DiagnosedKernel& subject, const TextOptions& /*options*/) const override {
    return (subject.total().ran() ? budget_lines(subject.counts) : "") +
           occupancy_lines(subject.kernel(), subject.device());
  }
  void add_to_kernel(Json& out, const DiagnosedKernel& subject) const override {
    out["budget"] = budget_json(subject.counts);
    out["counters"] = counters_json(subject.kernel());
  }
  void add_to_shape(Json& out, const Shape& shape, const DiagnosedKernel& subject) const override {
    out["occupancy"] = occupancy_json(shape, subject.kernel().resources, subject.device());
  }

 private:
  [[nodiscard]] std::uint64_t sum_whole(const Counts& counts) const override { return counts.warp_instructions(); }
  // What a launch loses does not stand on instructions.
  [[nodiscard]] std::uint64_t sum_lost(const Counts& /*counts*/) const override { return 0; }
};

}  // namespace

const Topic& topic() {
  static const Launches instance;
  return instance;
}

}  // namespace lanescope::launch
