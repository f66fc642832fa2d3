#include "core/topics/threads/explanation.hpp"

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/analysis/lines.hpp"
#include "core/support/text.hpp"
#include "core/topics/threads/topic.hpp"

namespace lanescope::threads {
namespace {

constexpr std::size_t max_links = 4;
constexpr std::size_t max_sentences = 2;

class Explainer {
 public:
  Explainer(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions)
      : profile_(subject.profile),
        counts_(subject.counts),
        diagnosis_(subject.diagnosis),
        instructions_(instructions),
        own_(counts_.of(instructions)) {}

  Explanation explain(const std::vector<std::string>& hints) {
    if (!own_[Metric::warp_instructions]) return {"Not measured"};
    if (!own_.ran()) return {"No warp ran this"};
    out_.headline =
        own_.working() == own_.slots()
            ? "All 32 threads work"
            : std::format("{} of 32 threads work, on average", describe_threads(own_.threads_per_warp(own_.working())));
    tell_effects();
    tell_distribution();
    tell_causes();
    tell_harmless_predication();
    tell_divergence();
    std::ranges::copy(hints, std::back_inserter(sentences_));
    if (!own_[Metric::predicated_on])
      sentences_.emplace_back("Predicated-off threads were not measured, and count as working.");
    if (remedied_ != nullptr && remedied_->form != nullptr) sentences_.insert(sentences_.begin(), remedied_->happens());
    out_.why = sentences_.empty() && out_.cost.empty() ? "Nothing is lost here." : join(sentences_, " ");
    if (remedied_ != nullptr) out_.remedy = topic().remedy_for(*remedied_);
    return out_;
  }

 private:
  [[nodiscard]] bool is_here(const Cause& cause) const {
    return std::ranges::binary_search(instructions_, cause.instruction);
  }

  [[nodiscard]] std::string why_idle(const Cause& cause, const std::string& place) const {
    if (cause.is(kind::predication) && !cause.exact) {
      return "their condition is false, so they go through the instructions with no effect";
    }
    const std::string why = std::vformat(cause.kind->effect, std::make_format_args(place));
    return cause.is(kind::partial_warp) ? std::format("{} ({})", why, describe_blocks(counts_.kernel())) : why;
  }

  void tell_distribution() {
    const Kernel& kernel = counts_.kernel();
    const std::optional<Distribution> own = Distribution::of(kernel, instructions_);
    const std::optional<Distribution> idled =
        remedied_ != nullptr ? where_it_idles_most(*remedied_, kernel) : std::nullopt;
    if (!own || (own->has_only_full_warps() && !idled)) return;
    if (idled) {
      const std::int32_t location = kernel.code.location[*remedied_->worst_place];
      out_.charts = {*own, idled->lanes(),
                     location == no_location ? "Lanes after it"
                                             : std::format("Lanes on line {}", kernel.code.locations[location].line)};
      sentences_.push_back(
          lanes_that_go_on(*remedied_, kernel).value_or("The code that it idles most " + idled->describe()));
    } else {
      out_.charts = {*own, own->lanes(), "Lanes"};
      const std::optional<std::string> lanes = own->describe_fixed_lanes();
      sentences_.push_back(lanes ? std::format("This always runs with {}.", *lanes) : "This " + own->describe());
    }
  }

  void tell_causes() {
    std::vector<Charge> charges = diagnosis_.charges_on(instructions_);
    std::ranges::stable_partition(charges,
                                  [&](const Charge& each) { return &diagnosis_.causes[each.cause] == remedied_; });
    const auto is_inactive = [&](const Charge& charge) { return diagnosis_.causes[charge.cause].kind->makes_inactive; };
    const bool is_shared = std::ranges::count_if(charges, is_inactive) > 1;
    for (const Charge& charge : std::span(charges).first(std::min(charges.size(), max_links))) {
      const bool is_first = &charge == charges.data();
      if (!is_first && charge.lost < own_.lost() / 50) break;
      const Cause& cause = diagnosis_.causes[charge.cause];
      const std::string place = describe_place(profile_, counts_.kernel(), cause.instruction);
      const double share = own_.share_of_slots(charge.lost);
      const bool is_estimate = is_shared && cause.is_estimate();
      if (!is_here(cause)) {
        out_.causes.push_back(
            {std::format("{}, {} ({})", cause.title(), place, qualified(is_estimate ? "≈" : "", share)),
             cause.instruction});
      }
      if (!is_first && (sentences_.size() + (out_.cost.empty() ? 0 : 1) >= max_sentences + (out_.charts ? 1 : 0) ||
                        charge.lost < own_.lost() / 10))
        continue;

      sentences_.push_back(std::format("{} are {}: {}.", qualified(is_estimate ? "About " : "", share),
                                       is_inactive(charge) ? "inactive" : "predicated off", why_idle(cause, place)));
      if (remedied_ == nullptr && topic().is_notable(cause.lost, counts_.total())) remedied_ = &cause;
    }
  }

  void tell_harmless_predication() {
    if (own_.harmless_off() <= own_.lost() / 10) return;
    const std::string share = percent(own_.share_of_slots(own_.harmless_off()));
    sentences_.push_back(!counts_.kernel().code.has_sass()
                             ? share + " are predicated off; without SASS, it is not known whether that is waste."
                             : share +
                                   " are predicated off on a branch that they do not take, or on an instruction that "
                                   "no thread needs. That wastes nothing.");
  }

  void tell_effects() {
    std::uint64_t slots = 0;
    bool exact = true;
    for (const Cause& cause : diagnosis_.causes) {
      if (!topic().is_notable(cause.lost, counts_.total()) || !is_here(cause)) continue;
      if (remedied_ == nullptr) remedied_ = &cause;
      slots += cause.lost;
      exact = exact && !cause.is_estimate();
    }
    if (remedied_ == nullptr) return;
    out_.cost = std::format("The {} here cost{} {}{} of the kernel's thread slots{}.", remedied_->title(),
                            remedied_->title().ends_with("warps") ? "" : "s", exact ? "" : "about ",
                            percent(counts_.total().share_of_slots(slots)),
                            slots < warp_size || remedied_->is_by_design() || counts_.kernel().duration.launches > 0
                                ? ""
                                : "; a fix saves at most " + counted(slots / warp_size, "warp instruction"));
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
      for (const Charge& charge : diagnosis_.charges_on(i)) {
        if (is_here(diagnosis_.causes[charge.cause]))
          by_location.try_emplace(code.location[i], Idled{i}).first->second.slots += charge.lost;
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
      out_.affected.push_back({std::format("{}{} ({})", code.location[idled.first] == no_location ? "from " : "", place,
                                           percent(counts_.total().share_of_slots(idled.slots))),
                               idled.first});
    }
  }

  void tell_divergence() {
    const Branching branching = branching_of(counts_, instructions_);
    if (branching.divergent == 0) return;
    sentences_.push_back(std::format("The branches here diverged {}, which is {} of their executions.",
                                     counted(branching.divergent, "time"), percent(branching.divergence_rate())));
  }

  const Profile& profile_;
  const KernelCounts& counts_;
  const Diagnosis& diagnosis_;
  std::span<const std::uint32_t> instructions_;
  Counts own_;
  Explanation out_;
  std::vector<std::string> sentences_;
  const Cause* remedied_ = nullptr;
};

}  // namespace

std::optional<Distribution> where_it_idles_most(const Cause& cause, const Kernel& kernel) {
  return cause.worst_place ? Distribution::of(kernel, std::span(&*cause.worst_place, 1)) : std::nullopt;
}

std::optional<std::string> lanes_that_go_on(const Cause& cause, const Kernel& kernel) {
  if (cause.is(kind::partial_warp)) return std::nullopt;
  return where_it_idles_most(cause, kernel)
      .and_then(&Distribution::describe_fixed_lanes)
      .transform([](const std::string& lanes) {
        return std::format("The code that it idles most always runs with {}.", lanes);
      });
}

Explanation explain_idle_threads(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                 const std::vector<std::string>& hints) {
  return Explainer(subject, instructions).explain(hints);
}

}  // namespace lanescope::threads
