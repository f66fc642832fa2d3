#include "core/topics/time/time_words.hpp"

#include <cmath>
#include <format>
#include <ranges>

#include "core/analysis/lines.hpp"
#include "core/support/text.hpp"
#include "core/topics/time/topic.hpp"

namespace lanescope::waiting {
namespace {

constexpr std::size_t most_links = 4;
constexpr std::uint64_t few_samples = 1000;

const CauseKind& main_kind_of(const SamplesByWait& samples) {
  return kinds.at(std::ranges::max_element(samples) - samples.begin());
}

// To the lines at one end of these stalls, each with its share of the kernel's time.
std::vector<Link> links_to(std::uint32_t Stall::* end, const std::vector<Stall>& stalls,
                           const DiagnosedKernel& subject) {
  std::map<std::string, std::pair<std::uint64_t, std::uint32_t>> by_line;
  for (const Stall& stall : stalls) {
    by_line.try_emplace(describe_place(subject.profile, subject.kernel(), stall.*end), 0, stall.*end)
        .first->second.first += stall.samples;
  }
  std::vector<std::pair<std::string, std::pair<std::uint64_t, std::uint32_t>>> lines(by_line.begin(), by_line.end());
  std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.second.first; });
  std::vector<Link> links;
  for (const auto& [place, found] : lines | std::views::take(most_links)) {
    const double share = Counts::ratio(found.first, subject.total().samples());
    if (share >= 0.005) links.push_back({std::format("{} ({})", place, percent(share)), found.second});
  }
  return links;
}

std::string caveats_on(const DiagnosedKernel& subject) {
  std::string text;
  if (const std::uint64_t samples = subject.total().samples(); samples < few_samples) {
    text += std::format(" The kernel has only {}, so shares may be off by {:.0f} points.", counted(samples, "sample"),
                        100 / std::sqrt(samples));
  }
  return subject.kernel().has_samples_of_copies ? text + " This is an estimate, as it was sampled while it was counted."
                                                : text;
}

}  // namespace

std::string describe_waits(const Counts& counts) {
  std::multimap<std::uint64_t, std::string_view, std::greater<>> largest_first;
  for (const auto [samples, kind] : std::views::zip(counts.samples_by_wait(), kinds)) {
    if (10 * samples >= counts.samples()) largest_first.emplace(samples, kind.effect);
  }
  std::vector<std::string> parts;
  for (const auto& [samples, effect] : largest_first)
    parts.push_back(std::format("{} {}", percent(Counts::ratio(samples, counts.samples())), effect));
  return join(parts, ", ");
}

Explanation explain_time(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions) {
  if (subject.total().samples() == 0) {
    return {"Not measured",
            "This kernel has no samples. It was too short, ran only with CUPTI's patch, or was recorded without them."};
  }
  const auto is_here = [&](std::uint32_t i) { return std::ranges::binary_search(instructions, i); };
  std::vector<Stall> suffered;
  std::vector<Stall> caused;
  SamplesByWait charged{};
  for (const Stall& stall : subject.counts.stalls().all()) {
    if (is_here(stall.waiter) != is_here(stall.source)) (is_here(stall.waiter) ? suffered : caused).push_back(stall);
    if (is_here(stall.waiter) || is_here(stall.source)) charged.at(std::to_underlying(stall.wait)) += stall.samples;
  }
  const Counts own = subject.counts.of(instructions);
  const std::uint64_t elsewhere =
      std::ranges::fold_left(caused | std::views::transform(&Stall::samples), std::uint64_t{0}, std::plus());
  if (own.samples() + elsewhere == 0) return {"No sample fell here"};

  const auto share_of = [&](std::uint64_t samples) { return Counts::ratio(samples, subject.total().samples()); };
  Explanation out{.headline = std::format("{} of the kernel's time", percent(share_of(own.samples()))),
                  .why = own.samples() > 0 ? std::format("Its warps' time here: {}.", describe_waits(own)) : "",
                  .causes = links_to(&Stall::source, suffered, subject),
                  .affected = links_to(&Stall::waiter, caused, subject),
                  .affected_label = "Delays"};
  if (!out.affected.empty()) {
    out.headline += std::format(", and {} in waits for it", percent(share_of(elsewhere)));
    out.why += std::format("{}Later instructions wait for what is done here.", out.why.empty() ? "" : " ");
  }
  out.why += caveats_on(subject);
  const double share = share_of(own.samples() + (out.affected.empty() ? 0 : elsewhere));
  if (const std::optional<KernelTime> time = KernelTime::of(subject.kernel()))
    out.cost =
        std::format("That is {} of a launch's {}.", time->describe(share * time->each), describe_time(time->each));
  if (share >= topic().least_notable_share) out.remedy = main_kind_of(charged).remedy;
  return out;
}

std::string time_lines(const DiagnosedKernel& subject, const TextOptions& options) {
  const std::uint64_t samples = subject.total().samples();
  if (samples == 0) return {};
  std::string text = std::format("  Time, from {}{}: {}\n", counted(samples, "sample"),
                                 subject.kernel().has_samples_of_copies ? " of counted launches" : "",
                                 describe_waits(subject.total()));
  std::vector<Line> lines = lines_of(subject.counts, subject.profile, options.inlining);
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return line.counts.samples(); });
  for (const Line& line : lines | std::views::take(Topic::rows_in_short_list)) {
    if (!line.place || !topic().is_notable(line.counts.samples(), subject.total())) continue;
    text += printable(std::format("  {:>5}  {}: mostly {}", percent(Counts::ratio(line.counts.samples(), samples)),
                                  describe(line.place, subject.profile),
                                  main_kind_of(line.counts.samples_by_wait()).effect)) +
            '\n';
  }
  return text;
}

}  // namespace lanescope::waiting
