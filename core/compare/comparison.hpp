#pragma once

#include "core/compare/measures.hpp"
#include "core/findings/survey.hpp"

namespace lanescope {

struct ComparedLine {
  LinePair pair;
  Both<std::optional<Counts>> counts;  // none: no code
};

// One kernel in two profiles, or in only one of them.
struct ComparedKernel {
  std::string name;
  Both<const KernelCounts*> counts{};
  std::vector<std::vector<ComparedLine>> files;
  std::vector<const Finding*> gone;
  std::vector<const Finding*> come;
  std::vector<Both<const Finding*>> stayed;

  [[nodiscard]] bool is_in_both() const { return counts[before] != nullptr && counts[after] != nullptr; }
  [[nodiscard]] Change change(const Measure& measure) const;
  // A line that has no code on one side counts as 0 there.
  [[nodiscard]] Change change(const Measure& measure, const ComparedLine& line) const;
  // Those that there is something to say about.
  [[nodiscard]] std::vector<Change> changes() const;
  // The earlier time over the later one. None unless both were measured.
  [[nodiscard]] std::optional<double> speed_up() const;
  // The share by which the two times could differ by chance.
  [[nodiscard]] std::optional<double> noise() const;
  // The finding that is gone and was to gain most. Null if none had a forecast.
  [[nodiscard]] const Finding* forecast() const;
  // "better", "worse", "mixed", "same", "added", "removed" or "not measured". It goes by time where that can tell.
  [[nodiscard]] std::string_view verdict() const;
  [[nodiscard]] bool is_unchanged() const {
    return verdict() == "same" && verdict_by_counts() == "same" && gone.empty() && come.empty();
  }
  [[nodiscard]] std::string_view verdict_by_counts() const;
};

// The survey's kernel. Throws if it has several.
std::size_t only_kernel_of(const Survey& survey);

// Kernels match by symbol, or else by name. It points into the surveys.
struct Comparison {
  // With `only`, it is of just these two kernels, whatever their names.
  Comparison(const Survey& old, const Survey& recent, const std::optional<Both<std::size_t>>& only = {});

  Both<const Survey*> surveys;
  Both<std::vector<SourceText>> texts;
  std::vector<ComparedKernel> kernels;  // those that changed most come first
};

}  // namespace lanescope
