// A topic is one way in which kernels lose time, in a unit of its own. Everything that is particular to it is described
// here, so that findings, comparisons, reports and the window work on any topic, and name none.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/analysis/call_sites.hpp"
#include "core/analysis/distribution.hpp"
#include "core/diagnosis/diagnosis.hpp"
#include "core/diagnosis/finding.hpp"
#include "core/diagnosis/measure.hpp"
#include "core/diagnosis/number_column.hpp"

namespace lanescope {

// What is drawn beside each line and instruction.
struct Bar {
  struct Part {
    const char* name;
    Tint tint;
    std::function<std::uint64_t(const Counts&)> amount;
    Metric needs;
  };

  std::vector<Part> parts;  // from left to right; they add up to the topic's whole
  const char* title;
  std::string_view unit;   // in the panel, where room is short
  bool is_a_warp = false;  // its whole width stands for 32 threads
  // Tooltips.
  const char* legend;
  const char* formula;
  const char* share;
  const char* mark;
};

// What the bar of a warp leaves out, as it is an average.
struct ThreadCharts {
  Distribution threads;
  std::optional<Distribution::Shares> lanes;  // for a cause, where it idles most
  std::string lanes_caption;
};

// What some instructions do, and why.
struct Explanation {
  std::string headline;  // "1.3 of 32 threads work, on average"
  // Any of these three may be empty.
  std::string why;
  std::string cost;
  std::string remedy;
  std::vector<Link> causes;    // of what is lost here
  std::vector<Link> affected;  // the lines that lose something because of these instructions
  std::optional<ThreadCharts> charts;
  const char* affected_label = "Idles";

  // In the order in which they are read, each with its label.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> rows() const;
  [[nodiscard]] std::string details() const;
};

struct TextOptions {
  const std::vector<SourceText>& texts;
  bool with_sass = false;
  Inlining inlining = Inlining::own;
  bool with_ptx = false;
};

struct TopicDescription {
  std::string_view name;     // for --show
  std::string_view title;    // on its button
  std::string_view meaning;  // that button's tooltip
  std::string_view unit;     // "wavefront"
  std::vector<Metric> needs;
  Tint tint = Tint::neutral;              // of its losses
  bool losses_lie_on_their_cause = true;  // else they show on later instructions
  std::optional<Bar> bar;                 // none: it is about launches as a whole, and has no rows
  std::vector<const CauseKind*> kinds;
  std::vector<NumberColumn> columns;
  std::vector<Measure> measures;  // besides those that any kernel is compared in; the first is its main one

  std::string_view findings_title;                    // "Shared memory"
  std::string_view findings_whole;                    // "all excess wavefronts"
  const char* json_list;                              // the report's list that holds its findings
  Importance highest_importance = Importance::major;  // without a forecast
  double least_notable_share = 0.005;
  bool names_hot_lines = false;  // so its findings stand only where no other topic has one
};

class Topic : public TopicDescription {
 public:
  using Json = nlohmann::ordered_json;
  static constexpr std::size_t rows_in_short_list = 5;

  explicit Topic(TopicDescription description) : TopicDescription(std::move(description)) {}
  Topic(const Topic&) = delete;
  Topic& operator=(const Topic&) = delete;
  virtual ~Topic() = default;

  // Amounts, in its unit. They are 0 if it was not measured.
  [[nodiscard]] virtual bool was_measured(const Counts& counts) const;
  [[nodiscard]] std::uint64_t whole(const Counts& counts) const { return was_measured(counts) ? sum_whole(counts) : 0; }
  [[nodiscard]] std::uint64_t lost(const Counts& counts) const { return was_measured(counts) ? sum_lost(counts) : 0; }
  // In the unit of Cause::weighted_lost.
  [[nodiscard]] virtual double weighted_whole(const KernelCounts& counts) const {
    return counts.total().weighted(whole(counts.total()));
  }
  // What rows are ranked by.
  [[nodiscard]] virtual std::uint64_t ranked_loss(const Counts& counts) const { return lost(counts); }
  [[nodiscard]] double share(const Counts& part, const Counts& kernel) const { return share(whole(part), kernel); }
  [[nodiscard]] double share(std::uint64_t amount, const Counts& kernel) const {
    return Counts::ratio(amount, whole(kernel));
  }
  // Whether a loss is large enough to be marked and listed.
  [[nodiscard]] bool is_notable(std::uint64_t loss, const Counts& kernel) const {
    return share(loss, kernel) >= least_notable_share;
  }

  [[nodiscard]] virtual Diagnosis diagnose(const KernelCounts& counts, const Device& device) const = 0;
  // What mending all of these would change. They are those of the diagnosis, or sums of them. None if it cannot be
  // said.
  [[nodiscard]] virtual std::optional<Fix> fix_for(std::span<const Cause* const> /*causes*/,
                                                   const DiagnosedKernel& /*subject*/) const {
    return std::nullopt;
  }

  // The words of a finding.
  [[nodiscard]] virtual std::string title_of(const Cause& cause) const { return std::string(cause.title()); }
  [[nodiscard]] virtual std::string what_happens(const Cause& cause, const DiagnosedKernel& subject) const = 0;
  [[nodiscard]] virtual std::string cost_of(const Finding& finding) const = 0;
  [[nodiscard]] virtual std::string_view remedy_for(const Cause& cause) const { return cause.remedy(); }

  // The words of the window, for a topic that has rows. `instructions` are in rising order, and `hints` are those that
  // the other topics have for them.
  [[nodiscard]] virtual std::string summary(const KernelCounts& /*counts*/) const { return {}; }
  [[nodiscard]] virtual std::string describe_whole(const Counts& counts) const;
  [[nodiscard]] virtual Explanation explain(const DiagnosedKernel& /*subject*/,
                                            std::span<const std::uint32_t> /*instructions*/,
                                            const std::vector<std::string>& /*hints*/) const {
    return {};
  }
  [[nodiscard]] virtual std::optional<std::string> hint(const Counts& /*own*/, const Counts& /*kernel*/) const {
    return std::nullopt;
  }

  // Its part of a kernel in the text report, and its fields in the JSON report.
  [[nodiscard]] virtual std::string report_text(const DiagnosedKernel& subject, const TextOptions& options) const = 0;
  virtual void add_to_kernel(Json& /*out*/, const DiagnosedKernel& /*subject*/) const {}
  virtual void add_to_shape(Json& /*out*/, const Shape& /*shape*/, const DiagnosedKernel& /*subject*/) const {}
  virtual void add_to_counts(Json& /*out*/, const Counts& /*counts*/) const {}
  virtual void add_to_finding(Json& /*out*/, const Finding& /*finding*/) const {}

 protected:
  [[nodiscard]] virtual std::uint64_t sum_whole(const Counts& counts) const = 0;
  [[nodiscard]] virtual std::uint64_t sum_lost(const Counts& counts) const = 0;

  // "12%", or "an estimated 12%"
  [[nodiscard]] static std::string describe_share(const Finding& finding);
  // "it wastes 12% of the kernel's sectors, and 3% of all"
  [[nodiscard]] std::string describe_loss(std::string_view verb, const Finding& finding) const;
};

}  // namespace lanescope
