#include "core/analysis/notices.hpp"

#include <cstring>
#include <format>

#include "core/analysis/counts.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/analysis/kernel_time.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string name_some(const std::vector<const Kernel*>& kernels) {
  std::string first = short_name(kernels.front()->symbol);
  return kernels.size() == 1 ? first : std::format("{} and {}", first, counted(kernels.size() - 1, "more kernel"));
}

bool launches_from_device(const Kernel& kernel) {
  return std::ranges::any_of(kernel.code.functions, [](const Function& function) {
    return function.symbol.contains("cuda") && function.symbol.contains("LaunchDevice");
  });
}

std::vector<std::string> notices_about_run(const Run& run) {
  std::vector<std::string> notices = run.problems;
  if (run.partial) {
    notices.emplace_back("The run was cut short, so this profile is partial: its last launches may be missing.");
  }
  if (const int signal = run.exit_status - 128; signal > 0 && run.partial) {
    notices.push_back(std::format("The program was ended by signal {} ({}).", signal, strsignal(signal)));
  } else if (run.exit_status != 0) {
    notices.push_back(std::format("The program ended with status {}.", run.exit_status));
  }
  return notices;
}

std::string_view remedy_for_lines(const Run& run) {
  if (run.date.empty()) return "Build it with -lineinfo, and import the .ncu-rep, or the CSV with --cubin.";
  return line_info_remedy;
}

std::optional<std::string> describe_untimed(const Profile& profile, std::span<const std::size_t> kernels) {
  std::vector<const Kernel*> untimed;
  bool has_times = false;
  for (const std::size_t index : kernels) {
    const Kernel& kernel = profile.kernels[index];
    has_times = has_times || kernel.duration.launches > 0;
    if (kernel.measured_launches() > 0 && !seconds_in(kernel)) untimed.push_back(&kernel);
  }
  if (!has_times || untimed.empty()) return std::nullopt;
  return std::format(
      "The time of {} is not known, so shares of time leave it out. A kernel that CUPTI counts is timed only when a "
      "launch is repeated outside a graph, or with --counters.",
      name_some(untimed));
}

// In the kernel whose estimate can move the ranking most.
std::optional<std::string> describe_uncertainty(const Profile& profile, std::span<const std::size_t> kernels) {
  if (kernels.empty()) return std::nullopt;
  const Kernel& kernel =
      profile.kernels[std::ranges::max(kernels, {}, [&](std::size_t i) { return profile.kernels[i].uncertainty; })];
  if (!kernel.uncertainty || !kernel.is_sampled()) return std::nullopt;
  const Counts total = KernelCounts(kernel).total();
  const double share = Counts::ratio(*kernel.uncertainty, total.weighted_idle());
  return std::format(
      "The estimate of the idle thread slots of {} is uncertain by {}, going by how much its samples differ.",
      short_name(kernel.symbol), share < 0.01 ? "less than 1%" : "about " + percent(std::min(1.0, share)));
}

}  // namespace

std::vector<std::string> notices_about(const Profile& profile, std::span<const std::size_t> kernels) {
  std::vector<const Kernel*> without_lines;
  std::vector<const Kernel*> debug_builds;
  std::vector<const Kernel*> parents;
  std::vector<const Kernel*> missing;
  std::map<std::string, std::pair<std::uint64_t, std::vector<const Kernel*>>> unmeasured;
  for (const std::size_t index : kernels) {
    const Kernel& kernel = profile.kernels[index];
    // Without its cubin it has no SASS either, and the run's problems say why.
    if (kernel.code.size() > 0 && kernel.code.locations.empty() && !kernel.code.sass.front().empty())
      without_lines.push_back(&kernel);
    if (kernel.is_missing()) missing.push_back(&kernel);
    if (kernel.debug_build) debug_builds.push_back(&kernel);
    if (launches_from_device(kernel)) parents.push_back(&kernel);
    for (const auto& [reason, launches] : kernel.unmeasured) {
      if (reason == reasons::for_time.words) continue;
      unmeasured[reason].first += launches;
      unmeasured[reason].second.push_back(&kernel);
    }
  }

  std::vector<std::string> notices = notices_about_run(profile.run);
  if (!missing.empty() && missing.size() < kernels.size()) {
    notices.push_back(
        std::format("The cost of {} is not known, and may be the largest. All shares are of the launches that were "
                    "measured, not of "
                    "the whole program.",
                    name_some(missing)));
  }
  if (std::optional<std::string> notice = describe_untimed(profile, kernels)) notices.push_back(std::move(*notice));
  if (is_estimate(profile, kernels)) {
    notices.emplace_back(
        "Counts are exact for the measured launches. The ranking is an estimate: each sample is weighted by the "
        "launches that it stands for.");
  }
  if (std::optional<std::string> notice = describe_uncertainty(profile, kernels)) notices.push_back(std::move(*notice));
  for (const auto& [reason, affected] : unmeasured) {
    notices.push_back(std::format("Not measured: {} of {} ({}).", counted(affected.first, "launch", "launches"),
                                  name_some(affected.second), reason));
  }
  if (!parents.empty()) {
    notices.push_back(
        std::format("{} launches kernels from the device. CUPTI counts those only where a kernel launches itself.",
                    name_some(parents)));
  }
  if (!without_lines.empty())
    notices.push_back(
        std::format("No line information for {}. {}", name_some(without_lines), remedy_for_lines(profile.run)));
  if (!debug_builds.empty()) {
    notices.push_back(std::format("Built with -G: {}. Debug code differs from release code; use -lineinfo instead.",
                                  name_some(debug_builds)));
  }
  return notices;
}

std::optional<std::string> notice_about(const SourceFile& source) {
  if (!source.bytes) {
    return std::format(
        "{} is not in the profile: it could not be read, or was left out. Record with the file in that place, or "
        "import with --source-dir.",
        source.path);
  }
  if (!source.changed_since_build) return std::nullopt;
  return std::format(
      "{} differs in size, date or text from the file that was compiled. If it changed after the build, the counts "
      "stand on the wrong lines: build and record again.",
      source.path);
}

}  // namespace lanescope
