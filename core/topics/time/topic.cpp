#include "core/topics/time/topic.hpp"

#include <format>
#include <ranges>

#include "core/json/writer.hpp"
#include "core/support/text.hpp"
#include "core/topics/time/time_words.hpp"

namespace lanescope::waiting {
namespace {

Bar stall_bar() {
  constexpr std::array titles{"Running", "Arithmetic", "Memory", "Barrier", "Instructions"};
  Bar bar{.title = "Stalls",
          .unit = "sample",
          .legend =
              "The GPU samples its warps as they run. A bar shows what those that stood here were doing.\n"
              "Running: they were issuing an instruction, or ready to.\n"
              "Arithmetic: they were waiting for a result, or for a busy arithmetic unit.\n"
              "Memory: they were waiting for global, local, shared or constant memory.\n"
              "Barrier: they were waiting for other warps, or for a fence.\n"
              "Instructions: they were waiting for a branch, or for their next instruction.",
          .formula = "The samples on this row, by what their warps were waiting for.",
          .share = "Share of the kernel's time: this row's samples ÷ all of the kernel's.",
          .mark = "Much time is spent on this, or in waiting for it. Click it to see where."};
  for (std::size_t wait = 0; wait < kinds.size(); ++wait) {
    bar.parts.push_back({titles.at(wait), kinds.at(wait).tint,
                         [wait](const Counts& counts) { return counts.samples_by_wait().at(wait); },
                         Metric::warp_instructions});
  }
  return bar;
}

std::string share_text(const Counts& row) {
  if (row.samples_of_kernel() == 0) return "n/a";
  return row.samples() == 0 ? "" : percent(Counts::ratio(row.samples(), row.samples_of_kernel()));
}

std::vector<const CauseKind*> all_kinds() {
  const auto pointers = kinds | std::views::transform([](const CauseKind& kind) { return &kind; });
  return {pointers.begin(), pointers.end()};
}

class Time final : public Topic {
 public:
  Time()
      : Topic({.name = "time",
               .title = "Time",
               .meaning = "Where warps spend their time, and what they wait for",
               .unit = "sample",
               .needs = {Metric::warp_instructions},
               .tint = Tint::excess,
               .bar = stall_bar(),
               .kinds = all_kinds(),
               .columns = {{.name = "time",
                            .title = "Time",
                            .meaning = "Share of the kernel's time: this row's samples ÷ all of the kernel's.",
                            .text = share_text,
                            .least_letters = 4,
                            .is_shown_in_other_topics = true}},
               .findings_title = "Hot lines",
               .findings_whole = "the sampled time",
               .json_list = "time_findings",
               .highest_importance = Importance::minor,
               .least_notable_share = 0.05,
               .names_hot_lines = true}) {}

  [[nodiscard]] bool was_measured(const Counts& counts) const override { return counts.samples_of_kernel() > 0; }
  [[nodiscard]] double weighted_whole(const KernelCounts& counts) const override {
    return was_measured(counts.total()) ? seconds_in(counts.kernel()).value_or(0) : 0;
  }

  // A line is charged with all that waits for it, and takes the kind of most of that.
  [[nodiscard]] Diagnosis diagnose(const KernelCounts& counts, const Device& /*device*/) const override {
    struct Charged {
      SamplesByWait by_wait{};
      std::map<std::pair<Wait, std::uint32_t>, std::uint64_t> by_source;
    };
    std::map<std::pair<std::int32_t, std::uint32_t>, Charged> lines;
    for (const Stall& stall : counts.stalls().all()) {
      const std::int32_t location = counts.kernel().code.location[stall.source];
      Charged& line = lines[{location, location == no_location ? stall.source : 0}];
      line.by_wait.at(std::to_underlying(stall.wait)) += stall.samples;
      line.by_source[{stall.wait, stall.source}] += stall.samples;
    }
    Diagnosis diagnosis;
    for (const auto& [by_wait, by_source] : lines | std::views::values) {
      const std::uint64_t samples = std::ranges::fold_left(by_wait, std::uint64_t{0}, std::plus());
      const auto main = std::ranges::max_element(by_wait) - by_wait.begin();
      const auto worst = std::ranges::max_element(by_source, {}, [&](const auto& entry) {
        return std::pair(std::to_underlying(entry.first.first) == main, entry.second);
      });
      diagnosis.causes.push_back({kinds.at(main), worst->first.second, samples,
                                  weighted_whole(counts) * share(samples, counts.total()), 0,
                                  !counts.kernel().has_samples_of_copies});
    }
    std::ranges::stable_sort(diagnosis.causes, std::greater(), &Cause::lost);
    return diagnosis;
  }

  [[nodiscard]] std::string what_happens(const Cause& cause, const DiagnosedKernel& /*subject*/) const override {
    return cause.happens();
  }
  [[nodiscard]] std::string cost_of(const Finding& finding) const override {
    return std::format("it takes {} of the kernel's time", describe_share(finding));
  }
  [[nodiscard]] std::string summary(const KernelCounts& counts) const override {
    return was_measured(counts.total()) ? describe_waits(counts.total()) : "no samples";
  }
  [[nodiscard]] Explanation explain(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                    const std::vector<std::string>& /*hints*/) const override {
    return explain_time(subject, instructions);
  }
  [[nodiscard]] std::string report_text(const DiagnosedKernel& subject, const TextOptions& options) const override {
    return time_lines(subject, options);
  }

  void add_to_counts(Json& out, const Counts& counts) const override {
    out["samples"] = was_measured(counts) ? Json(counts.samples()) : Json();
    Json& stalls = out["stalls"];
    if (!was_measured(counts)) return;
    for (const auto [wait, samples] : std::views::zip(wait_names, counts.samples_by_wait()))
      stalls[std::string(wait)] = samples;
  }
  void add_to_kernel(Json& out, const DiagnosedKernel& subject) const override {
    std::map<std::string, std::uint64_t> reasons;
    for (const Stall& stall : subject.counts.stalls().all()) reasons[std::string(stall.reason)] += stall.samples;
    out["stall_reasons"] = reasons.empty() ? Json() : Json(reasons);
    const Duration& duration = subject.kernel().duration;
    Json& throughputs = out["throughputs"];
    for (const auto& [busy_unit, busy] : duration.busy_nanoseconds)
      throughputs[busy_unit] = Counts::ratio(busy, duration.nanoseconds);
  }

 private:
  [[nodiscard]] std::uint64_t sum_whole(const Counts& counts) const override { return counts.samples(); }
  [[nodiscard]] std::uint64_t sum_lost(const Counts& counts) const override { return counts.samples(); }
};

}  // namespace

const Topic& topic() {
  static const Time instance;
  return instance;
}

}  // namespace lanescope::waiting
