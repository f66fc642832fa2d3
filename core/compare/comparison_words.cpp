#include "core/compare/comparison_words.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/findings/finding_words.hpp"
#include "core/findings/gain_words.hpp"
#include "core/support/text.hpp"

namespace lanescope {

std::string headline_of(const ComparedKernel& kernel) {
  const std::optional<double> speed_up = kernel.speed_up();
  std::string verdict = std::format("{}: {}", printable(kernel.name), kernel.verdict());
  if (!speed_up || kernel.is_unchanged()) return verdict;
  if (kernel.change(measures::time).verdict() == Change::Verdict::same)
    return std::format("{}, its time within the noise of {}", verdict, percent(*kernel.noise()));
  return std::format("{}, {} times as {} (noise {})", verdict, describe_speed_up(std::max(*speed_up, 1 / *speed_up)),
                     *speed_up > 1 ? "fast" : "slow", percent(*kernel.noise()));
}

std::string describe_side(const ComparedKernel& kernel, const Change& change, Side side) {
  return kernel.counts[side] == nullptr ? "–" : describe_value(*change.measure, change.values[side]);
}

std::vector<std::string> finding_changes(const Comparison& comparison, const ComparedKernel& kernel) {
  std::vector<std::string> lines;
  const auto tell = [&](const char* what, Side side, const Finding& finding, const std::string& change = {}) {
    const Profile& profile = comparison.surveys[side]->profile();
    const std::string place = !finding.topic->bar ? ""
                                                  : ", " + describe_place(profile, profile.kernels[finding.kernel],
                                                                          finding.cause.instruction);
    lines.push_back(printable(std::format("{}: {}{} ({}{} of the kernel)", what, describe_title(finding), place, change,
                                          percent(finding.share_of_kernel))));
  };
  if (const Finding* mended = kernel.forecast(); mended != nullptr && kernel.speed_up()) {
    const Gain& gain = *mended->gain;
    const double speed_up = *kernel.speed_up();
    lines.push_back(std::format("Forecast for the {}: {} times as fast ({} to {}). Measured: {}, {}.",
                                describe_title(*mended), describe_speed_up(gain.expected), describe_speed_up(gain.low),
                                describe_speed_up(gain.high), describe_speed_up(speed_up),
                                speed_up < gain.low    ? "less than that"
                                : speed_up > gain.high ? "more than that"
                                                       : "as forecast"));
  }
  for (const Finding* finding : kernel.gone) tell("Gone", before, *finding);
  for (const Finding* finding : kernel.come) tell("New", after, *finding);
  // Its share alone could grow although it loses less, if the rest of the kernel has shrunk more.
  for (const Both<const Finding*>& both : kernel.stayed) {
    Change loss{&measures::warp_instructions};
    for (const Side side : {before, after})
      loss.values[side] = Counts::ratio(both[side]->cause.lost, kernel.counts[side]->kernel().measured_launches());
    const std::string how = loss.describe().empty() ? "the same loss" : "its loss " + loss.describe();
    tell("Still there", after, *both[after], both[after]->topic->bar ? how + ", now " : "now ");
  }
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
