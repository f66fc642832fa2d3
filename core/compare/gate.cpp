#include "core/compare/gate.hpp"

#include <format>

#include "core/compare/comparison.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

// Null if the kernel has none.
const Cause* largest_cause_of_inactivity(const KernelAnalysis& analysis) {
  for (const Topic* topic : all_topics()) {
    for (const Cause& cause : analysis.in(*topic).diagnosis.causes) {
      if (cause.kind->makes_inactive) return &cause;
    }
  }
  return nullptr;
}

class Checker {
 public:
  Checker(const Gate& gate, const Survey& survey, const std::string& name)
      : gate_(gate), survey_(survey), name_(name) {}

  GateResult check() {
    if (survey_.profile().run.partial) say("note", "the run was cut short, so its last launches may be missing");
    const auto measured =
        std::ranges::count_if(survey_.kernels(), [&](std::size_t kernel) { return survey_.total_of(kernel).ran(); });
    if (measured == 0) fail("none of the chosen kernels was measured, so nothing was checked");
    for (const std::size_t kernel : survey_.kernels()) check_minimum(survey_.of(kernel));
    if (gate_.baseline != nullptr) check_baseline();
    result_.text += result_.passed ? std::format("Passed: {}.\n", counted(measured, "kernel")) : "Failed.\n";
    return result_;
  }

 private:
  void say(const char* level, const std::string& text, const std::optional<Place>& place = {}) {
    const std::string where =
        place ? std::format("{}:{}", survey_.profile().sources[place->file].path, place->line) : name_;
    result_.text += printable(std::format("{}: {}: {}", where, level, text)) + '\n';
  }

  void fail(const std::string& text, const std::optional<Place>& place = {}) {
    result_.passed = false;
    say("warning", text, place);
  }

  void check_minimum(const KernelAnalysis& analysis) {
    const Counts& total = analysis.counts.total();
    const Kernel& kernel = analysis.counts.kernel();
    if (!total.ran()) return say("note", short_name(kernel.symbol) + " was not measured, and is not checked");
    if (total.warp_execution_efficiency() >= gate_.min_efficiency.value_or(0)) return;
    const Cause* cause = largest_cause_of_inactivity(analysis);
    const bool is_known = cause != nullptr;
    fail(std::format("{} has a warp execution efficiency of {}, below {:g}%{}", short_name(kernel.symbol),
                     percent(total.warp_execution_efficiency(), 2), 100 * *gate_.min_efficiency,
                     is_known ? std::format("; largest cause: {}", cause->title()) : ""),
         is_known ? own_place_of(kernel.code, cause->instruction, survey_.profile()) : std::nullopt);
  }

  void check_baseline() {
    bool compared_any = false;
    for (const Comparison comparison(*gate_.baseline, survey_); const ComparedKernel& kernel : comparison.kernels) {
      if (kernel.change(measures::warp_instructions).verdict() != Change::Verdict::unknown) {
        check_regressions(kernel);
        compared_any = true;
      } else {
        say("note", kernel.name + " is not measured in both profiles, and is not compared");
      }
    }
    if (!compared_any) fail("no chosen kernel is measured in the baseline too, so nothing was compared");
  }

  void check_regressions(const ComparedKernel& kernel) {
    // Efficiency also falls when full warps do less. That is no regression.
    if (-kernel.change(measures::efficiency).growth() > gate_.tolerance &&
        kernel.change(measures::inactive).growth() > 0)
      fail_on(kernel, measures::efficiency, measures::inactive);
    if (gate_.max_slowdown) check_time(kernel);
    const Counts& old = kernel.counts[before]->total();
    check_growth(kernel, measures::warp_instructions, old.warp_instructions());
    for (const Topic* topic : all_topics()) {
      for (const Measure& measure : topic->measures) check_growth(kernel, measure, topic->whole(old));
    }
  }

  void check_time(const ComparedKernel& kernel) {
    const Change time = kernel.change(measures::time);
    if (!kernel.speed_up()) return fail(kernel.name + " has no time in one of the profiles, so that cannot be checked");
    if (time.growth() > *gate_.max_slowdown * *time.values[before] + time.doubt)
      fail_on(kernel, measures::time, measures::warp_instructions);
  }

  // The tolerance is a share of the baseline's whole, so a first conflict among a million accesses is no infinite rise.
  void check_growth(const ComparedKernel& kernel, const Measure& measure, std::uint64_t old_whole) {
    const Change change = kernel.change(measure);
    const double whole = Counts::ratio(old_whole, kernel.counts[before]->kernel().measured_launches());
    if (change.verdict() != Change::Verdict::unknown && change.growth() > gate_.tolerance * whole + change.doubt)
      fail_on(kernel, measure, measure);
  }

  // It stands on the line where `located` has grown most.
  void fail_on(const ComparedKernel& kernel, const Measure& measure, const Measure& located) {
    std::pair<double, std::optional<Place>> worst;
    for (const std::vector<ComparedLine>& file : kernel.files) {
      for (const ComparedLine& line : file)
        worst = std::max(worst, {kernel.change(located, line).growth(),
                                 line.counts[after] ? line.pair.places[after] : std::nullopt});
    }
    const auto [old, recent] = kernel.change(measure).values;
    fail(std::format("{} is worse than the baseline. {}{}: {} → {}", kernel.name, measure.title,
                     measure.unit == Measure::Unit::count ? " in a launch" : "", describe_value(measure, old),
                     describe_value(measure, recent)),
         worst.second);
  }

  const Gate& gate_;
  const Survey& survey_;
  const std::string& name_;
  GateResult result_;
};

}  // namespace

GateResult check_against(const Gate& gate, const Survey& survey, const std::string& name) {
  return Checker(gate, survey, name).check();
}

}  // namespace lanescope
