#pragma once

#include <limits>
#include <optional>
#include <span>

#include "core/analysis/counts.hpp"
#include "core/analysis/distribution.hpp"
#include "core/diagnosis/tint.hpp"

namespace lanescope {

// A way in which a kernel loses something. Each topic has its own.
struct CauseKind {
  std::string_view name;     // in JSON
  std::string_view title;    // "uneven loop"
  std::string_view happens;  // a sentence
  std::string_view remedy;
  std::string_view effect;  // a phrase that its topic builds sentences with
  Tint tint = Tint::neutral;
  bool is_in_the_code = true;      // else it lies in how the kernel is launched
  bool makes_inactive = false;     // threads, and so lowers the warp execution efficiency
  bool is_always_counted = false;  // what it loses is no estimate, even if the cause is not `exact`
};

// What a cause stands for, where the code shows more than its kind does. Its words replace those of the kind.
struct CauseForm {
  std::string_view name;  // in JSON
  std::string_view title;
  std::string_view happens;
  std::string_view remedy;  // none if the loss is by design
};

// All that one kind of thing, on one line and call site, costs a kernel.
struct Cause {
  const CauseKind* kind = nullptr;
  std::uint32_t instruction =
      0;                     // the branch, the one that sets the condition, the worst access, or the kernel's first
  std::uint64_t lost = 0;    // in its topic's unit
  double weighted_lost = 0;  // with the estimate for the launches that were not sampled
  std::uint64_t ideal = 0;   // for memory: what the same accesses need
  // Whether no other cause could have had a part where it has one. For predication: whether its condition was found.
  bool exact = true;
  bool is_never_true = false;  // of a condition: no thread has done the work under it
  // If it is not exact: how much of what is lost in the same places went to other causes, or is in doubt.
  double contested = std::numeric_limits<double>::infinity();
  // For inactive threads: where it idles most, and how the threads are distributed there.
  std::optional<std::uint32_t> worst_place;
  Pattern pattern = Pattern::none;
  const CauseForm* form = nullptr;
  // Causes whose roots stand on one line need the same change: it is the loop, the index or the call behind them.
  std::optional<std::uint32_t> root;
  bool has_other_callers = false;  // of the routine that it lies in

  [[nodiscard]] bool is(const CauseKind& other) const { return kind == &other; }
  [[nodiscard]] bool is_by_design() const { return form != nullptr && form->remedy.empty(); }
  [[nodiscard]] std::optional<std::string_view> form_name() const {
    return form != nullptr ? std::optional(form->name) : std::nullopt;
  }
  [[nodiscard]] std::string_view title() const { return form != nullptr ? form->title : kind->title; }
  [[nodiscard]] std::string happens() const {
    return std::string(form != nullptr ? form->happens : kind->happens) +
           (has_other_callers ? " The loss includes other lines, which call the same routine less often." : "");
  }
  [[nodiscard]] std::string_view remedy() const {
    return form == nullptr ? kind->remedy : is_by_design() ? "This is by design, and needs no change." : form->remedy;
  }
  // A part of others that would not change its percentage does not make it one.
  [[nodiscard]] bool is_estimate() const {
    return !exact && !kind->is_always_counted && contested >= 0.005 * static_cast<double>(lost);
  }

  Cause& operator+=(const Cause& other) {
    lost += other.lost;
    weighted_lost += other.weighted_lost;
    ideal += other.ideal;
    contested = (exact ? 0 : contested) + (other.exact ? 0 : other.contested);
    exact = exact && other.exact;
    is_never_true = is_never_true && other.is_never_true;
    return *this;
  }
};

// Sums those of one kind and `place`, each onto the first of them. The largest sum comes first.
template <typename PlaceOf>
std::vector<Cause> summed_by(const std::vector<Cause>& causes, PlaceOf place_of) {
  std::vector<Cause> sums;
  std::map<std::pair<const CauseKind*, std::invoke_result_t<PlaceOf, Cause>>, std::size_t> positions;
  for (const Cause& cause : causes) {
    const auto [position, is_new] = positions.try_emplace({cause.kind, place_of(cause)}, sums.size());
    is_new ? sums.emplace_back(cause) : sums[position->second] += cause;
  }
  std::ranges::stable_sort(sums, std::greater(), &Cause::lost);
  return sums;
}

}  // namespace lanescope
