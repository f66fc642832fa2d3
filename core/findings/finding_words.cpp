#include "core/findings/finding_words.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/analysis/lines.hpp"
#include "core/findings/gain_words.hpp"
#include "core/support/text.hpp"

namespace lanescope {

std::string_view describe(Importance importance) {
  return std::array{"negligible", "minor", "moderate", "major"}.at(std::to_underlying(importance));
}

FindingWords words_for(const Finding& finding, const Survey& survey) {
  const Topic& topic = *finding.topic;
  std::string how_much =
      std::format("It is {} {}: {}.", describe(finding.importance),
                  finding.is_among_some ? "among the measured kernels" : "in this run", topic.cost_of(finding));
  if (topic.names_hot_lines) how_much = capitalised(topic.cost_of(finding)) + '.';
  const std::optional<KernelTime> time = KernelTime::of(survey.profile().kernels[finding.kernel]);
  if (finding.gain) how_much = describe(*finding.gain, time.value()) + ' ' + how_much;
  if (finding.places.size() > 1)
    how_much += std::format(" That is the sum of {} {}, of which this is the largest.", grouped(finding.places.size()),
                            finding.is_of_small_causes ? "such places in the function" : "places with the same cause");
  if (finding.parts().size() > 1)
    how_much += std::format(" The share of all includes the same line in {}.",
                            counted(finding.parts().size() - 1, "more kernel"));
  if (time && survey.seconds() > 0) {
    how_much += std::format(" The kernel takes {}, {} of the measured time.", time->describe(time->total),
                            percent(time->total / survey.seconds()));
  }
  const DiagnosedKernel subject = survey.of(finding.kernel).in(topic);
  std::string what = topic.what_happens(finding.cause, subject);
  if (const auto near =
          topic.bar ? own_place_near(subject.kernel().code, finding.cause.instruction, subject.profile) : std::nullopt)
    what += std::format(" This is a library's code; the last line of yours before it is {}.",
                        describe(near, subject.profile));
  return {what, how_much,
          std::string(topic.remedy_for(finding.cause)) + finding.gain.transform(warning_about).value_or("")};
}

std::string describe_no_findings(const Survey& survey) {
  std::uint64_t lost = 0;
  std::uint64_t slots = 0;
  double by_design = 0;
  bool can_judge_predication = true;
  for (const std::size_t index : survey.kernels()) {
    const Kernel& kernel = survey.profile().kernels[index];
    const Counts& total = survey.total_of(index);
    lost += total.weighted_lost();
    slots += total.weighted_slots();
    for (const Cause& cause : survey.of(index).in(main_topic()).diagnosis.causes)
      by_design += cause.is_by_design() ? cause.weighted_lost : 0;
    if (total.ran() && (!total[Metric::predicated_on] || !kernel.code.has_sass())) can_judge_predication = false;
  }
  if (slots == 0) return "No launch was measured.";
  const double share = Counts::ratio(lost, slots);
  if (!can_judge_predication) {
    return std::format(
        "Nothing worth fixing among inactive threads, which have {} of the slots. Predicated-off threads could not be "
        "judged.",
        percent(share, 1));
  }
  std::string amount = lost == 0 ? "no thread slot is lost" : percent(share, 1) + " of the thread slots are lost";
  if (2 * by_design > static_cast<double>(lost)) {
    amount += ", mostly by design";
  } else if (share > 0.05) {
    amount += ", in many small parts";
  }
  return std::format("Nothing worth fixing{}{}: {}.", survey.findings().empty() ? "" : " among idle threads",
                     survey.lacks_a_kernel() ? " in the measured kernels" : "", amount);
}

}  // namespace lanescope
