#include "core/topics/threads/topic.hpp"

#include <format>
#include <ranges>
#include <set>

#include "core/analysis/descriptions.hpp"
#include "core/json/writer.hpp"
#include "core/support/text.hpp"
#include "core/topics/threads/explanation.hpp"
#include "core/topics/threads/threads_report.hpp"
#include "core/topics/threads/tracing.hpp"

namespace lanescope::threads {
namespace {

template <std::uint64_t (Counts::*Amount)() const, Metric Needed>
std::string amount_of(const Counts& row) {
  return count_text(row[Needed].has_value(), (row.*Amount)());
}

std::string working_threads(const Counts& row) { return describe_threads(row.threads_per_warp(row.working())); }

Bar warp_bar() {
  return {.parts = {{"Working", Tint::working, &Counts::working, Metric::thread_instructions},
                    {"Predicated off", Tint::predicated_off, &Counts::predicated_off, Metric::predicated_on},
                    {"Inactive", Tint::inactive, &Counts::inactive, Metric::thread_instructions}},
          .title = "Threads",
          .unit = "slot",
          .is_a_warp = true,
          .legend =
              "A warp runs each instruction for 32 threads at once. A bar shows what they do, on average.\n"
              "Working: they execute the instruction.\n"
              "Predicated off: they are active, but their predicate is false, so it has no effect.\n"
              "Inactive: they are not in the active mask, as they took another branch, have exited, or do not exist.",
          .formula =
              "The 32 thread slots of a warp, from W warp executions, T active threads and P with a true predicate.\n"
              "Grey, working: P ÷ 32W.\nBlue, predicated off: (T − P) ÷ 32W.\nRed, inactive: (32W − T) ÷ 32W.",
          .share = "Share of the kernel: this row's warp instructions ÷ all of the kernel's.",
          .mark = "This makes threads idle. Click it to see where."};
}

std::vector<NumberColumn> number_columns() {
  return {
      {"warp_instructions", "Executed", "Warp instructions, W: how often a warp ran this.",
       count_of<Metric::warp_instructions>},
      {"working", "Working",
       "Threads of a warp that work, on average: P ÷ W, where P counts those with a true predicate.", working_threads},
      {"predicated_off", "Pred. off", "Thread slots that are predicated off: T − P, where T counts the active threads.",
       amount_of<&Counts::predicated_off, Metric::predicated_on>},
      {"inactive", "Inactive", "Thread slots that are inactive: 32W − T.",
       amount_of<&Counts::inactive, Metric::thread_instructions>},
      {"divergent_branches", "Diverged", "How often a branch diverged.", count_of<Metric::divergent_branches>},
  };
}

// In the measured launches, if the threads that work were packed into full warps.
std::uint64_t most_warp_instructions_saved(const Finding& finding) { return finding.cause.lost / warp_size; }

std::string_view remedy_by_pattern(const Cause& cause) {
  if (cause.form != nullptr) return cause.remedy();
  if (cause.is(kind::loop)) {
    switch (cause.pattern) {
      case Pattern::fixed_lanes:
        return "The lane decides the trip count, so sorting the data would not help. Index the work so that the "
               "threads of a warp get items of the same length.";
      case Pattern::long_tail:
        return "A few long items keep their warps busy. Share those out: let a whole warp work on each long item, or "
               "cut it into pieces.";
      case Pattern::even_spread:
        return "The trip counts vary widely. Sort or group the work by length, so that a warp's threads get similar "
               "items.";
      case Pattern::none:
        break;
    }
  }
  if (cause.pattern != Pattern::fixed_lanes || !(cause.is(kind::branch) || cause.is(kind::early_exit)))
    return cause.kind->remedy;
  return "The lane decides this, so sorting the data would not help. Index the work so that the threads which go the "
         "same way are neighbours and fill whole warps.";
}

class IdleThreadsTopic final : public Topic {
 public:
  IdleThreadsTopic()
      : Topic({.name = "threads",
               .title = "Threads",
               .meaning = "Working and idle threads",
               .unit = "thread slot",
               .needs = {Metric::warp_instructions},
               .tint = Tint::inactive,
               .losses_lie_on_their_cause = false,
               .bar = warp_bar(),
               .kinds = {&kind::partial_warp, &kind::early_exit, &kind::branch, &kind::loop, &kind::unknown,
                         &kind::predication},
               .columns = number_columns(),
               .findings_title = "Findings",
               .findings_whole = "all lost thread slots",
               .json_list = "findings"}) {}

  [[nodiscard]] std::uint64_t ranked_loss(const Counts& counts) const override { return counts.weighted_lost(); }
  [[nodiscard]] Diagnosis diagnose(const KernelCounts& counts, const Device& /*device*/) const override {
    return trace_idle_threads(counts);
  }

  // The threads that a cause idles are packed into full warps.
  [[nodiscard]] std::optional<Fix> fix_for(std::span<const Cause* const> causes,
                                           const DiagnosedKernel& subject) const override {
    const Cause& main = *causes.front();
    const bool shares_work_out = main.pattern == Pattern::long_tail;
    Fix fix{.keeps_the_longest_warp = (main.is(kind::loop) && !shares_work_out) || main.is(kind::early_exit),
            .reorders_work = main.kind->is_in_the_code && !shares_work_out && !main.is_never_true &&
                             main.pattern != Pattern::fixed_lanes};
    const std::set<const Cause*> mended(causes.begin(), causes.end());
    for (std::uint32_t i = 0; i < subject.kernel().code.size(); ++i) {
      for (const Charge& charge : subject.diagnosis.charges_on(i)) {
        if (mended.contains(&subject.diagnosis.causes[charge.cause]))
          fix.warp_instructions_saved[i] += Counts::ratio(charge.lost, warp_size);
      }
    }
    // A warp that shares one item also reads it together, so each access that is saved takes its tags along.
    if (!shares_work_out) return fix;
    for (const auto& [i, saved] : fix.warp_instructions_saved) {
      const Counts own = subject.counts.of(i);
      fix.tags_saved += saved * Counts::ratio(own.sum(Metric::global_tags), own.warp_instructions());
    }
    return fix;
  }

  [[nodiscard]] std::string what_happens(const Cause& cause, const DiagnosedKernel& subject) const override {
    if (cause.form != nullptr) return cause.happens();
    if (cause.is(kind::partial_warp) && !subject.kernel().shapes.front().shape.grids.empty())
      return std::format("{} It runs in {}.", cause.kind->happens, describe_blocks(subject.kernel()));
    if (cause.is(kind::predication) && !cause.exact)
      return "Threads go through this with no effect, under a condition that could not be traced.";
    const std::optional<std::string> lanes = lanes_that_go_on(cause, subject.kernel());
    return lanes ? std::format("{} {}", cause.kind->happens, *lanes) : std::string(cause.kind->happens);
  }
  [[nodiscard]] std::string cost_of(const Finding& finding) const override {
    std::string cost = describe_loss("idles", finding);
    if (most_warp_instructions_saved(finding) == 0 || finding.gain) return cost;
    return std::format("{}. A fix saves at most {}{}", cost,
                       counted(most_warp_instructions_saved(finding), "warp instruction"),
                       finding.is_sampled ? " in the measured launches" : "");
  }
  [[nodiscard]] std::string_view remedy_for(const Cause& cause) const override {
    if (!cause.is_never_true || cause.form != nullptr) return remedy_by_pattern(cause);
    return "No thread needed these instructions in this run. If that always holds, decide it at compile time, as with "
           "a "
           "template parameter.";
  }

  [[nodiscard]] std::string summary(const KernelCounts& counts) const override { return describe_efficiency(counts); }
  [[nodiscard]] std::string describe_whole(const Counts& counts) const override {
    return counted(counts.warp_instructions(), "warp instruction");
  }
  [[nodiscard]] Explanation explain(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                    const std::vector<std::string>& hints) const override {
    return explain_idle_threads(subject, instructions, hints);
  }

  [[nodiscard]] std::string report_text(const DiagnosedKernel& subject, const TextOptions& options) const override {
    return subject.total().ran() ? kernel_text(subject, options) : "";
  }
  void add_to_kernel(Json& out, const DiagnosedKernel& subject) const override { add_kernel_fields(out, subject); }
  void add_to_finding(Json& out, const Finding& finding) const override {
    out["most_warp_instructions_saved"] = most_warp_instructions_saved(finding);
    out["pattern"] = Json(name_of(finding.cause.pattern));
  }

 private:
  [[nodiscard]] std::uint64_t sum_whole(const Counts& counts) const override { return counts.slots(); }
  [[nodiscard]] std::uint64_t sum_lost(const Counts& counts) const override { return counts.lost(); }
};

}  // namespace

const Topic& topic() {
  static const IdleThreadsTopic instance;
  return instance;
}

}  // namespace lanescope::threads
