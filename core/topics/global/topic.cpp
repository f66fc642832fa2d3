#include "core/topics/global/topic.hpp"

#include <format>
#include <set>

#include "core/diagnosis/memory_topic.hpp"
#include "core/support/text.hpp"
#include "core/topics/global/forms.hpp"

namespace lanescope::global {
namespace {

const Excess& scattering_in(const Counts& counts) { return counts.excess(Metric::global_sectors); }
std::uint64_t excess_sectors(const Counts& counts) { return scattering_in(counts).extra; }
std::uint64_t needed_sectors(const Counts& counts) {
  return counts.sum(Metric::global_sectors) - excess_sectors(counts);
}
std::uint64_t local_sectors(const Counts& counts) { return counts.sum(Metric::local_sectors); }

// "half", or "13%": of the bytes that are fetched.
std::string describe_use(const Excess& scattering) {
  return scattering.ideal == scattering.extra ? "half" : percent(Counts::ratio(scattering.ideal, scattering.taken()));
}

std::string used_text(const Counts& row) {
  const Excess& excess = scattering_in(row);
  return excess.extra > 0 ? percent(Counts::ratio(excess.ideal, excess.taken()))
                          : count_text(topic().was_measured(row), 0);
}

TopicDescription description() {
  return {.name = "global",
          .title = "Global",
          .meaning = "Scattered accesses to global memory, and local memory",
          .unit = "sector",
          .needs = {Metric::global_sectors, Metric::global_sectors_ideal},
          .tint = Tint::excess,
          .bar = Bar{.parts = {{"Needed", Tint::working, needed_sectors, Metric::global_sectors},
                               {"Excess", Tint::excess, excess_sectors, Metric::global_sectors},
                               {"Local", Tint::local, local_sectors, Metric::local_sectors}},
                     .title = "Sectors",
                     .unit = "sector",
                     .legend = "Memory moves in sectors of 32 bytes.\nNeeded: the fewest that hold this much data.\n"
                               "Excess: more, because a warp's addresses lie apart or are not aligned.\n"
                               "Local: spilled registers, and a thread's arrays with a varying index.",
                     .formula = "Shares of all global and local sectors.\nGrey, needed: ideal sectors.\n"
                                "Orange, excess: sectors − ideal.\nViolet: local sectors.",
                     .share = "Share of the kernel: this row's sectors ÷ all of the kernel's.",
                     .mark = "This moves more sectors than it needs."},
          .kinds = {&kind::scattered_access, &kind::local_memory},
          .columns = {{"global_sectors", "Sectors", "The 32-byte sectors of global memory that the accesses touch.",
                       count_of<Metric::global_sectors>},
                      {"bytes_used", "Used",
                       "The share of the fetched bytes that uncoalesced accesses use: ideal sectors ÷ actual sectors.",
                       used_text, true},
                      {"local_sectors", "Local",
                       "The 32-byte sectors of local memory: spilled registers, and arrays with a varying index.",
                       count_of<Metric::local_sectors>}},
          .measures = {{"global_sectors_excess", "Excess sectors", Measure::Unit::count,
                        each_launch<excess_sectors, Metric::global_sectors_ideal>, Metric::global_sectors},
                       {"local_sectors", "Local sectors", Measure::Unit::count,
                        each_launch<local_sectors, Metric::local_sectors>, Metric::local_sectors}},
          .findings_title = "Global and local memory",
          .findings_whole = "all avoidable sectors",
          .json_list = "memory_findings"};
}

class GlobalMemory final : public MemoryTopic {
 public:
  GlobalMemory()
      : MemoryTopic(description(), {"No access to global or local memory here", "Coalesced: no sector is wasted"}) {}

  [[nodiscard]] std::optional<Fix> fix_for(std::span<const Cause* const> causes,
                                           const DiagnosedKernel& subject) const override {
    constexpr std::uint64_t sectors_per_tag = 4;
    const Code& code = subject.kernel().code;
    std::set<std::pair<std::int32_t, const CauseKind*>> mended;
    for (const Cause* cause : causes) mended.emplace(code.location[cause->instruction], cause->kind);
    Fix fix;
    for (std::uint32_t i = 0; i < code.size(); ++i) {
      const bool is_local = mended.contains({code.location[i], &kind::local_memory});
      const bool is_scattered = mended.contains({code.location[i], &kind::scattered_access});
      const Counts own = is_local || is_scattered ? subject.counts.of(i) : Counts();
      if (is_local && local_sectors(own) > 0) {
        fix.local_sectors_saved += static_cast<double>(local_sectors(own));
        fix.warp_instructions_saved[i] = static_cast<double>(own.warp_instructions());
      } else if (is_scattered && excess_sectors(own) > 0) {
        const std::uint64_t tags = own.sum(Metric::global_tags);
        const std::uint64_t least = std::max(own.warp_instructions(), needed_sectors(own) / sectors_per_tag);
        fix.sectors_saved += static_cast<double>(excess_sectors(own));
        fix.tags_saved += static_cast<double>(tags - std::min(tags, least));
      }
    }
    return fix;
  }
  [[nodiscard]] std::optional<std::string> hint(const Counts& own, const Counts& kernel) const override {
    if (!is_notable(excess_sectors(own), kernel)) return std::nullopt;
    return std::format("Scattered accesses here use {} of the bytes that they fetch: see Global.",
                       describe_use(scattering_in(own)));
  }

 private:
  [[nodiscard]] std::uint64_t sum_whole(const Counts& counts) const override {
    return counts.sum(Metric::global_sectors) + local_sectors(counts);
  }
  [[nodiscard]] Excess excess_in(const Counts& counts, const CauseKind& kind) const override {
    return &kind == &kind::local_memory ? Excess{0, local_sectors(counts)} : scattering_in(counts);
  }
  // The largest come first.
  void find_forms(std::span<Cause> causes, const KernelCounts& counts) const override {
    constexpr std::size_t max_accesses = 256;
    const Code& code = counts.kernel().code;
    if (!code.has_sass() || !is_notable(lost(counts.total()), counts.total())) return;
    const FlowGraph graph(code, {});
    DataFlow flow(code, graph);
    const std::span<Cause> largest = causes.first(std::min(causes.size(), max_accesses));
    for (Cause& cause : largest)
      (cause.is(kind::local_memory) ? find_form_of_local_memory : find_form_of_scattering)(cause, flow, counts);
    // The accesses to local memory in one function have a common reason.
    for (Cause& cause : causes.subspan(largest.size())) {
      const auto known = std::ranges::find_if(largest, [&](const Cause& other) {
        return cause.is(kind::local_memory) && other.is(kind::local_memory) && !other.is_by_design() &&
               function_at(code, other.instruction) == function_at(code, cause.instruction);
      });
      if (known != largest.end()) std::tie(cause.form, cause.root) = std::tie(known->form, known->root);
    }
  }
  [[nodiscard]] std::string verdict_on(const Cause& cause) const override {
    if (cause.is(kind::local_memory)) return "goes through local memory";
    return std::format("uses {} of the bytes it fetches", describe_use({cause.ideal, cause.lost}));
  }
};

}  // namespace

const Topic& topic() {
  static const GlobalMemory instance;
  return instance;
}

}  // namespace lanescope::global
