#include "core/causes/explanation.hpp"

#include <fmt/format.h>

#include "core/analysis/descriptions.hpp"
#include "core/analysis/lines.hpp"
#include "core/causes/words.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_links = 4;
constexpr std::size_t max_sentences = 2;

class Explainer {
 public:
  Explainer(const Profile& profile, const KernelCounts& counts, const Causes& causes,
            std::span<const std::uint32_t> instructions)
      : profile_(profile),
        counts_(counts),
        causes_(causes),
        instructions_(instructions),
        own_(counts.of(instructions)) {}

  Explanation explain() {
    if (!own_[Metric::warp_instructions]) return {"Not measured"};
    if (!own_.ran()) return {"No warp ran this"};
    out_.headline =
        own_.working() == own_.slots()
            ? "All 32 threads work"
            : fmt::format("{} of 32 threads work, on average", describe_threads(own_.threads_per_warp(own_.working())));
    tell_effects();
    tell_causes();
    tell_harmless_blue();
    tell_splits();
    tell_of_memory();
    if (!own_[Metric::predicated_on])
      sentences_.emplace_back("Predicated-off threads were not measured, and count as working.");
    out_.details = sentences_.empty() ? "Nothing is lost here." : fmt::format("{}", fmt::join(sentences_, " "));
    if (remedied_ != nullptr) out_.details += fmt::format("\n{}", remedy_for(*remedied_));
    return out_;
  }

 private:
  [[nodiscard]] bool is_here(const Cause& cause) const {
    return std::ranges::binary_search(instructions_, cause.instruction);
  }

  [[nodiscard]] std::string why_idle(const Cause& cause, const std::string& place) const {
    if (cause.kind == CauseKind::predication && !cause.exact) {
      return "their condition is false, so they go through the instructions with no effect";
    }
    const std::string why = fmt::format(fmt::runtime(words_for(cause.kind).threads), place);
    return cause.kind == CauseKind::partial_warp ? fmt::format("{} ({})", why, describe_blocks(counts_.kernel())) : why;
  }

  void tell_causes() {
    const std::vector<Charge> charges = causes_.on(instructions_);
    const auto is_red = [&](const Charge& charge) {
      return causes_.all()[charge.cause].kind != CauseKind::predication;
    };
    const bool is_shared = std::ranges::count_if(charges, is_red) > 1;
    for (const Charge& charge : std::span(charges).first(std::min(charges.size(), max_links))) {
      const bool is_first = &charge == charges.data();
      if (!is_first && charge.slots < own_.lost() / 50) break;
      const Cause& cause = causes_.all()[charge.cause];
      const KindWords& words = words_for(cause.kind);
      const std::string place = describe_place(profile_, counts_.kernel(), cause.instruction);
      const double share = own_.share_of_slots(charge.slots);
      const bool is_estimate = is_shared && cause.is_estimate();
      if (!is_here(cause)) {
        out_.causes.push_back({fmt::format("{}, {} ({})", words.title, place, qualified(is_estimate ? "≈" : "", share)),
                               cause.instruction});
      }
      if (!is_first && (sentences_.size() >= max_sentences || charge.slots < own_.lost() / 10)) continue;

      sentences_.push_back(fmt::format("{} are {}: {}.", qualified(is_estimate ? "About " : "", share),
                                       is_red(charge) ? "inactive" : "predicated off", why_idle(cause, place)));
      if (remedied_ == nullptr && cause.is_notable_in(counts_.total())) remedied_ = &cause;
    }
  }

  void tell_harmless_blue() {
    if (own_.harmless_off() <= own_.lost() / 10) return;
    const std::string share = percent(own_.share_of_slots(own_.harmless_off()));
    sentences_.push_back(counts_.kernel().code.sass.front().empty()
                             ? share + " are predicated off; without SASS, it is not known whether that is waste."
                             : share +
                                   " are predicated off only in that they skip a jump, or an instruction that no "
                                   "thread needs, which wastes nothing.");
  }

  void tell_effects() {
    std::uint64_t slots = 0;
    bool exact = true;
    for (const Cause& cause : causes_.all()) {
      if (!cause.is_notable_in(counts_.total()) || !is_here(cause)) continue;
      if (remedied_ == nullptr) remedied_ = &cause;
      slots += cause.lost;
      exact = exact && !cause.is_estimate();
    }
    if (remedied_ == nullptr) return;
    sentences_.push_back(fmt::format(
        "The {} here cost{} {}{} of the kernel's thread slots{}.", words_for(remedied_->kind).title,
        remedied_->kind == CauseKind::partial_warp ? "" : "s", exact ? "" : "about ",
        percent(counts_.total().share_of_slots(slots)),
        slots < warp_size ? "" : "; a fix saves at most " + counted(slots / warp_size, "warp instruction")));
    link_idled_lines();
  }

  void link_idled_lines() {
    struct Idled {
      std::uint32_t first = 0;
      std::uint64_t slots = 0;
    };
    const Code& code = counts_.kernel().code;
    std::map<std::int32_t, Idled> by_location;
    for (std::uint32_t i = 0; i < code.size(); ++i) {
      for (const Charge& charge : causes_.on(i)) {
        if (is_here(causes_.all()[charge.cause]))
          by_location.try_emplace(code.location[i], Idled{i}).first->second.slots += charge.slots;
      }
    }
    std::map<std::string, Idled> by_line;
    for (const auto& [location, idled] : by_location) {
      by_line.try_emplace(describe_place(profile_, counts_.kernel(), idled.first), Idled{idled.first})
          .first->second.slots += idled.slots;
    }
    std::vector<std::pair<std::string, Idled>> lines(by_line.begin(), by_line.end());
    std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.second.slots; });
    lines.resize(std::min(lines.size(), max_links));
    for (const auto& [place, idled] : lines) {
      out_.idled.push_back({fmt::format("{}{} ({})", code.location[idled.first] == no_location ? "from " : "", place,
                                        percent(counts_.total().share_of_slots(idled.slots))),
                            idled.first});
    }
  }

  void tell_splits() {
    const Branching branching = branching_of(counts_, instructions_);
    if (branching.divergent == 0) return;
    sentences_.push_back(fmt::format("Jumps here split their warp {}, in {} of their executions.",
                                     counted(branching.divergent, "time"), percent(branching.divergence_rate())));
  }

  void tell_of_memory() {
    if (Cause{CauseKind::bank_conflict, 0, own_.excess_wavefronts()}.is_notable_in(counts_.total())) {
      sentences_.push_back(
          fmt::format("There is a {} bank conflict here: see Shared.", describe_ways(own_.bank_conflicts())));
    }
    if (Cause{CauseKind::scattered_access, 0, own_.excess_sectors()}.is_notable_in(counts_.total())) {
      sentences_.push_back(fmt::format("Scattered accesses here use {} of the bytes that they fetch: see Global.",
                                       describe_use(own_.scattering())));
    }
  }

  const Profile& profile_;
  const KernelCounts& counts_;
  const Causes& causes_;
  std::span<const std::uint32_t> instructions_;
  Counts own_;
  Explanation out_;
  std::vector<std::string> sentences_;
  const Cause* remedied_ = nullptr;
};

}  // namespace

Explanation explain(const Profile& profile, const KernelCounts& counts, const Causes& causes,
                    std::span<const std::uint32_t> instructions) {
  return Explainer(profile, counts, causes, instructions).explain();
}

}  // namespace lanescope
