// What a change to a kernel would gain. docs/time.md describes the model, and how well it does.
#pragma once

#include "core/analysis/counts.hpp"
#include "core/analysis/kernel_time.hpp"

namespace lanescope {

// What following the advice of a finding would change. Amounts are for all measured launches.
struct Fix {
  std::map<std::uint32_t, double> warp_instructions_saved;  // by instruction
  double wavefronts_saved = 0;
  double sectors_saved = 0;
  double tags_saved = 0;
  double local_sectors_saved = 0;
  double times_the_warps = 1;  // that are resident
  bool uses_all_multiprocessors = false;
  bool keeps_the_longest_warp = false;  // it only moves work between threads
  bool reorders_work = false;           // so accesses that are coalesced now could scatter
};

// What can keep a kernel from being faster.
enum class Bound : std::uint8_t { latency, issue, l1, memory, other };

// Speed-ups of a kernel.
struct Gain {
  double low = 1;
  double expected = 1;
  double high = 1;
  Bound bound = Bound::other;          // after the fix
  std::optional<double> if_scattered;  // if that would take much of it away

  [[nodiscard]] bool is_worth_it() const { return expected >= 1.1; }
  [[nodiscard]] bool is_none() const { return expected < 1.03; }
};

// It takes a kernel's time for a smooth maximum of the times that each of several things would take by itself. It
// points into the counts.
class Forecast {
 public:
  // None without a time, or without the GPU's speeds.
  static std::optional<Forecast> of(const KernelCounts& counts, const Device& device);

  [[nodiscard]] Gain gain_of(const Fix& fix) const;
  [[nodiscard]] Bound bound() const { return largest_of(demands_with({})); }

 private:
  using Demands = std::array<double, 5>;  // in seconds, by Bound

  // What a warp instruction takes of a multiprocessor, in cycles: of its schedulers, and of each of four pipes.
  using Cycles = std::array<double, 5>;

  Forecast(const KernelCounts& counts, const Device& device, const KernelTime& time);

  void find_the_grid();
  void weigh_the_samples();
  void calibrate();
  [[nodiscard]] Cycles cycles_of(std::uint32_t instruction) const;
  [[nodiscard]] double executions_of(std::uint32_t instruction) const;
  [[nodiscard]] Demands demands_with(const Fix& fix) const;
  [[nodiscard]] double speed_up_with(const Fix& fix) const;
  [[nodiscard]] Fix with_scattering(Fix fix) const;
  static double time_for(const Demands& demands);
  static Bound largest_of(const Demands& demands);

  const KernelCounts* counts_;
  const Device* device_;
  KernelTime time_;
  double work_;      // of an average launch, without the time that any takes to start
  double launches_;  // that were measured
  double clock_;
  double bandwidth_;
  double multiprocessors_;
  double busy_multiprocessors_;
  double waves_ = std::numeric_limits<double>::infinity();
  double resident_warps_ = 48;

  Cycles cycles_{};                          // of all instructions
  std::map<std::uint32_t, double> latency_;  // by the instruction that is waited for
  double all_latency_ = 0;
  double memory_ = 0;
  double least_memory_ = 0;  // for the bytes that are needed
  double other_ = 0;
  Demands scales_{1, 1, 1, 1, 1};
};

}  // namespace lanescope
