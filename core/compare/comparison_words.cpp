#include "core/compare/comparison_words.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/findings/finding_words.hpp"
#include "core/support/text.hpp"

namespace lanescope {

std::vector<std::string> finding_changes(const Comparison& comparison, const ComparedKernel& kernel) {
  std::vector<std::string> lines;
  const auto tell = [&](const char* what, Side side, const Finding& finding, const std::string& earlier = {}) {
    const Profile& profile = comparison.surveys[side]->profile();
    const std::string place = !finding.topic->bar ? ""
                                                  : ", " + describe_place(profile, profile.kernels[finding.kernel],
                                                                          finding.cause.instruction);
    lines.push_back(printable(std::format("{}: {}{} ({}{} of the kernel)", what, describe_title(finding), place,
                                          earlier, percent(finding.share_of_kernel))));
  };
  for (const Finding* finding : kernel.gone) tell("Gone", before, *finding);
  for (const Finding* finding : kernel.come) tell("New", after, *finding);
  for (const auto& [old, recent] : kernel.stayed)
    tell("Still there", after, *recent, percent(old->share_of_kernel) + " → ");
  return lines;
}

std::vector<std::string> caveats_on(const Comparison& comparison, const ComparedKernel& kernel) {
  std::vector<std::string> caveats;
  if (!kernel.is_in_both()) return caveats;
  Both<std::string> devices;
  Both<std::string> launches;
  for (const Side side : {before, after}) {
    const Kernel& own = kernel.counts[side]->kernel();
    devices[side] = describe_device(comparison.surveys[side]->profile().devices[own.device]);
    launches[side] = describe_launches(own) + ", " + describe_blocks(own);
    if (comparison.surveys[side]->profile().run.partial)
      caveats.push_back(std::format("The {} run was cut short.", side == before ? "earlier" : "later"));
  }
  for (const Both<std::string>& words : {devices, launches}) {
    if (words[before] != words[after])
      caveats.push_back(printable(std::format("Before: {}. After: {}.", words[before], words[after])));
  }
  return caveats;
}

}  // namespace lanescope
