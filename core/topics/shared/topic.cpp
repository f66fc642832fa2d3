#include "core/topics/shared/topic.hpp"

#include <cmath>
#include <format>

#include "core/diagnosis/memory_topic.hpp"

namespace lanescope::shared {
namespace {

const Excess& conflicts_in(const Counts& counts) { return counts.excess(Metric::shared_wavefronts); }
std::uint64_t excess_wavefronts(const Counts& counts) { return conflicts_in(counts).extra; }
std::uint64_t needed_wavefronts(const Counts& counts) {
  return counts.sum(Metric::shared_wavefronts) - excess_wavefronts(counts);
}

// "2-way", or "1.3-way" as an average.
std::string describe_ways(const Excess& conflicts) {
  const double ways = Counts::ratio(conflicts.taken(), conflicts.ideal);
  return ways < 1.05 ? "<1.1-way" : std::format("{}-way", std::round(ways * 10) / 10);
}

std::string conflict_text(const Counts& row) {
  return excess_wavefronts(row) > 0 ? describe_ways(conflicts_in(row)) : count_text(topic().was_measured(row), 0);
}

TopicDescription description() {
  return {
      .name = "shared",
      .title = "Shared",
      .meaning = "Bank conflicts in shared memory",
      .unit = "wavefront",
      .needs = {Metric::shared_wavefronts, Metric::shared_wavefronts_ideal},
      .tint = Tint::excess,
      .bar = Bar{.parts = {{"Needed", Tint::working, needed_wavefronts, Metric::shared_wavefronts},
                           {"Excess", Tint::excess, excess_wavefronts, Metric::shared_wavefronts}},
                 .title = "Wavefronts",
                 .unit = "wavefront",
                 .legend =
                     "Shared memory has 32 banks, and one pass, a wavefront, serves one word of each.\n"
                     "Needed: the fewest passes for this much data. A wide access needs several, and a broadcast one.\n"
                     "Excess: more passes, because threads want different words of one bank.",
                 .formula =
                     "Grey, needed: ideal wavefronts ÷ wavefronts.\nOrange, excess: (wavefronts − ideal) ÷ wavefronts.",
                 .share = "Share of the kernel: this row's wavefronts ÷ all of the kernel's.",
                 .mark = "This has bank conflicts."},
      .kinds = {&kind::bank_conflict},
      .columns = {{"shared_wavefronts", "Wavefronts",
                   "Passes through shared memory. Each serves one word of every bank.",
                   count_of<Metric::shared_wavefronts>},
                  {"conflict", "Conflict",
                   "For the accesses with a bank conflict: actual wavefronts ÷ ideal wavefronts.", conflict_text, true,
                   8}},
      .measures = {{"shared_wavefronts_excess", "Excess wavefronts", Measure::Unit::count,
                    each_launch<excess_wavefronts, Metric::shared_wavefronts_ideal>, Metric::shared_wavefronts}},
      .findings_title = "Shared memory",
      .findings_whole = "all excess wavefronts",
      .json_list = "memory_findings"};
}

class SharedMemory final : public MemoryTopic {
 public:
  SharedMemory() : MemoryTopic(description(), {"No access to shared memory here", "No bank conflict"}) {}

  [[nodiscard]] std::optional<Fix> fix_for(std::span<const Cause* const> causes,
                                           const DiagnosedKernel& /*subject*/) const override {
    Fix fix;
    for (const Cause* cause : causes) fix.wavefronts_saved += static_cast<double>(cause->lost);
    return fix;
  }
  [[nodiscard]] std::string title_of(const Cause& cause) const override { return verdict_on(cause); }
  [[nodiscard]] std::optional<std::string> hint(const Counts& own, const Counts& kernel) const override {
    if (!is_notable(excess_wavefronts(own), kernel)) return std::nullopt;
    return std::format("There is a {} bank conflict here: see Shared.", describe_ways(conflicts_in(own)));
  }

 private:
  [[nodiscard]] std::uint64_t sum_whole(const Counts& counts) const override {
    return counts.sum(Metric::shared_wavefronts);
  }
  [[nodiscard]] Excess excess_in(const Counts& counts, const CauseKind& /*kind*/) const override {
    return conflicts_in(counts);
  }
  [[nodiscard]] std::string verdict_on(const Cause& cause) const override {
    return describe_ways({cause.ideal, cause.lost}) + " bank conflict";
  }
};

}  // namespace

const Topic& topic() {
  static const SharedMemory instance;
  return instance;
}

}  // namespace lanescope::shared
