#pragma once

#include "core/diagnosis/topic.hpp"

namespace lanescope {

// What the topics of memory accesses have in common. Their losses are counted on the very instruction that causes them.
class MemoryTopic : public Topic {
 public:
  // The headlines for instructions that make no such access, and for those that lose nothing.
  struct Headlines {
    const char* no_access;
    const char* no_loss;
  };

  MemoryTopic(TopicDescription description, Headlines headlines)
      : Topic(std::move(description)), headlines_(headlines) {}

  [[nodiscard]] Diagnosis diagnose(const KernelCounts& counts, const Device& device) const override;
  [[nodiscard]] std::string what_happens(const Cause& cause, const DiagnosedKernel& subject) const override;
  [[nodiscard]] std::string cost_of(const Finding& finding) const override { return describe_loss("wastes", finding); }
  [[nodiscard]] std::string summary(const KernelCounts& counts) const override;
  [[nodiscard]] Explanation explain(const DiagnosedKernel& subject, std::span<const std::uint32_t> instructions,
                                    const std::vector<std::string>& hints) const override;
  [[nodiscard]] std::string report_text(const DiagnosedKernel& subject, const TextOptions& options) const override;
  void add_to_counts(Json& out, const Counts& counts) const override;
  void add_to_finding(Json& out, const Finding& finding) const override;

 protected:
  // What these accesses lose to one of the topic's kinds of cause.
  [[nodiscard]] virtual Excess excess_in(const Counts& counts, const CauseKind& kind) const = 0;
  // Each cause is that of one access.
  virtual void find_forms(std::span<Cause> /*causes*/, const KernelCounts& /*counts*/) const {}
  // "2-way bank conflict"
  [[nodiscard]] virtual std::string verdict_on(const Cause& cause) const = 0;

  [[nodiscard]] std::uint64_t sum_lost(const Counts& counts) const override;

 private:
  [[nodiscard]] std::vector<Cause> causes_in(const Counts& counts, std::uint32_t instruction = 0) const;
  [[nodiscard]] std::string describe_sample(const Counts& counts) const;
  [[nodiscard]] std::string amounts_of(const Cause& cause) const;
  [[nodiscard]] std::string describe_accesses(const KernelCounts& counts,
                                              std::span<const std::uint32_t> instructions) const;

  Headlines headlines_;
};

}  // namespace lanescope
