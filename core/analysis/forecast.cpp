#include "core/analysis/forecast.hpp"

#include <cmath>
#include <ranges>

#include "core/sass/instruction.hpp"

namespace lanescope {
namespace {

// These were settled on tests/data/fixes/settling.cu.
constexpr double smoothness = 4;
constexpr double cycles_of_a_near_result = 35;
constexpr double cycles_of_a_far_result = 1000;  // what a warp waits beyond these is a queue
constexpr double usable_bandwidth = 0.9;
constexpr double least_share_explained = 0.8;
constexpr double seconds_to_start = 2e-6;

constexpr double sector_bytes = 32;
constexpr double sectors_per_tag = 4;

double limit_of(const Device& device, const char* name) {
  const auto found = device.limits.find(name);
  return found == device.limits.end() ? 0 : found->second;
}

double amount(std::uint64_t count) { return static_cast<double>(count); }

double& at(std::array<double, 5>& demands, Bound bound) { return demands.at(std::to_underlying(bound)); }

double cycles_without_queues(Delay delay) {
  if (delay == Delay::near_result) return cycles_of_a_near_result;
  return delay == Delay::far_result ? cycles_of_a_far_result : 0;
}

}  // namespace

std::optional<Forecast> Forecast::of(const KernelCounts& counts, const Device& device) {
  const std::optional<KernelTime> time = KernelTime::of(counts.kernel());
  const auto is_known = [&](const char* name) { return limit_of(device, name) > 0; };
  if (!time || !counts.total().ran() || counts.kernel().measured_launches() == 0 ||
      !std::ranges::all_of(std::array{"multiprocessors", "clock_khz", "memory_clock_khz", "memory_bus_bits"}, is_known))
    return std::nullopt;
  return Forecast(counts, device, *time);
}

Forecast::Forecast(const KernelCounts& counts, const Device& device, const KernelTime& time)
    : counts_(&counts),
      device_(&device),
      time_(time),
      work_(std::max(time.each - seconds_to_start, time.each / 10)),
      launches_(amount(counts.kernel().measured_launches())),
      clock_(1e3 * limit_of(device, "clock_khz")),
      bandwidth_(usable_bandwidth * 2e3 * limit_of(device, "memory_clock_khz") * limit_of(device, "memory_bus_bits") /
                 8),
      multiprocessors_(limit_of(device, "multiprocessors")),
      busy_multiprocessors_(multiprocessors_) {
  for (std::uint32_t i = 0; i < counts.kernel().code.size(); ++i) {
    const double executions = executions_of(i);
    if (executions == 0) continue;
    for (auto [sum, cycles] : std::views::zip(cycles_, cycles_of(i))) sum += executions * cycles;
  }
  least_memory_ =
      std::min(work_, amount(counts.total().sum(Metric::global_sectors_ideal)) / launches_ * sector_bytes / bandwidth_);
  find_the_grid();
  if (counts.stalls().samples() > 0) weigh_the_samples();
  memory_ = std::max(memory_, least_memory_);
  calibrate();
}

Gain Forecast::gain_of(const Fix& fix) const {
  const double expected = std::max(1.0, speed_up_with(fix));
  const bool is_rough = time_.is_estimate || counts_->stalls().samples() == 0;
  Gain gain{.low = std::pow(expected, is_rough ? 0.4 : 0.65) / 1.03,
            .expected = expected,
            .high = std::pow(expected, is_rough ? 1.7 : 1.35) * (is_rough ? 1.1 : 1.04),
            .bound = largest_of(demands_with(fix))};
  if (!fix.reorders_work || !gain.is_worth_it()) return gain;
  if (const double scattered = speed_up_with(with_scattering(fix)); scattered < std::min(gain.low, 0.9 * expected))
    gain.if_scattered = gain.low = scattered;
  return gain;
}

// The one that has run most threads.
void Forecast::find_the_grid() {
  double most = 0;
  for (const Shape& shape : counts_->kernel().shapes | std::views::transform(&ShapeCounts::shape)) {
    for (const Grid& grid : shape.grids) {
      const double blocks = amount(volume(grid.size));
      const double warps = shape.block ? std::ceil(amount(volume(*shape.block)) / warp_size) : 0;
      if (blocks * warps * amount(grid.launches) <= most) continue;
      most = blocks * warps * amount(grid.launches);
      busy_multiprocessors_ = std::min(blocks, multiprocessors_);
      const double resident =
          shape.occupancy && shape.occupancy->blocks > 0 ? shape.occupancy->blocks : std::ceil(48 / warps);
      waves_ = blocks / (resident * multiprocessors_);
      resident_warps_ = std::min(resident, blocks / busy_multiprocessors_) * warps;
    }
  }
}

// Splits the warps' time into what they would wait for even with the GPU to themselves, and queues.
void Forecast::weigh_the_samples() {
  const Stalls& stalls = counts_->stalls();
  double issuing = 0;
  double samples = 0;  // a barrier only passes on what other warps wait for
  for (const Stall& stall : stalls.all()) {
    issuing += stall.reason == "selected" ? amount(stall.samples) : 0;
    samples += stall.delay == Delay::other_warps ? 0 : amount(stall.samples);
  }
  // Each instruction issues in one cycle. Where few samples show that, the occupancy tells what a sample stands for.
  constexpr double few = 30;
  const double by_occupancy = resident_warps_ * busy_multiprocessors_ * work_ * clock_ / amount(stalls.samples());
  const double cycles_per_sample = std::min(
      by_occupancy, (amount(counts_->total().warp_instructions()) / launches_ + few * by_occupancy) / (issuing + few));

  double queued = 0;
  double far_cycles = 0;
  double far_waits = 0;
  for (const Stall& stall : stalls.all()) {
    if (stall.delay == Delay::queue || stall.delay == Delay::other_warps) continue;
    double alike = 0;  // on the same instruction
    for (const Stall& other : stalls.on(stall.waiter)) alike += other.delay == stall.delay ? amount(other.samples) : 0;
    const double executions = executions_of(stall.waiter) * amount(stall.samples) / std::max(alike, 1.0);
    const double most_cycles = cycles_without_queues(stall.delay);
    const double unloaded = stall.delay == Delay::own
                                ? amount(stall.samples)
                                : std::min(amount(stall.samples), most_cycles * executions / cycles_per_sample);
    latency_[stall.source] += work_ * unloaded / samples;
    all_latency_ += work_ * unloaded / samples;
    if (stall.delay >= Delay::far_result) queued += amount(stall.samples) - unloaded;
    if (stall.reason != "long_scoreboard") continue;
    far_cycles += amount(stall.samples) * cycles_per_sample;
    far_waits += executions;
  }
  memory_ = samples > 0 ? work_ * queued / samples : 0;
  // Loads that come back within about a hundred cycles have hit the L1 cache.
  least_memory_ *= far_waits > 0 ? std::clamp((far_cycles / far_waits - 100) / 300, 0.0, 1.0) : 0;
}

void Forecast::calibrate() {
  // An imported report has measured how busy the units were.
  const Duration& duration = counts_->kernel().duration;
  const auto busy = [&](const char* name) {
    const auto found = duration.busy_nanoseconds.find(name);
    return found == duration.busy_nanoseconds.end()
               ? 0
               : std::min(work_, Counts::ratio(found->second, duration.launches) * 1e-9);
  };
  if (busy(unit::dram) > 0) {
    memory_ = std::max(busy(unit::dram), busy(unit::l2));
    least_memory_ = std::min(least_memory_, busy(unit::dram));
  }
  Demands demands = demands_with({});
  if (const double own = std::max(at(demands, Bound::issue), at(demands, Bound::l1)); busy(unit::multiprocessors) > own)
    at(scales_, Bound::issue) = at(scales_, Bound::l1) = std::min(busy(unit::multiprocessors) / own, 1.5);

  // What none of them explains goes to memory if warps mostly wait for that. Otherwise, as for the work of tensor
  // cores, it is taken to shrink only with the instructions.
  const Stalls& stalls = counts_->stalls();
  const double explained = time_for(demands_with({}));
  if (stalls.samples() == 0 && explained > work_ / 4) return;
  std::uint64_t far = 0;
  for (const Stall& stall : stalls.all())
    far += stall.delay == Delay::far_result || stall.delay == Delay::far_queue ? stall.samples : 0;
  const double rest = std::pow(least_share_explained * work_, smoothness) - std::pow(explained, smoothness);
  double& taker = 2 * far > stalls.samples() ? memory_ : other_;
  taker = std::pow(std::pow(taker, smoothness) + std::max(0.0, rest), 1 / smoothness);
}

Forecast::Cycles Forecast::cycles_of(std::uint32_t instruction) const {
  const Instruction sass(counts_->kernel().code.sass[instruction]);
  const double singles = device_->compute_major * 10 + device_->compute_minor > 80 ? 128 : 64;  // lanes
  const double doubles = singles / std::max(2.0, limit_of(*device_, "singles_per_double"));
  const auto on = [&](double lanes, std::initializer_list<std::string_view> opcodes) {
    return sass.is_one_of(opcodes) ? warp_size / lanes : 0;
  };
  return {0.25, on(singles, {"FFMA", "FMUL", "FADD"}) + on(64, {"IMAD"}) * 64 / singles,
          on(64, {"IADD3", "LOP3", "SHF", "ISETP", "FSETP", "SEL", "FSEL", "PRMT", "LEA", "FMNMX", "IMNMX", "VIMNMX"}),
          on(doubles, {"DADD", "DMUL", "DFMA", "DSETP"}),
          on(16, {"MUFU", "I2F", "F2I", "F2F", "FRND", "POPC", "FLO", "BREV"})};
}

double Forecast::executions_of(std::uint32_t instruction) const {
  double sum = 0;
  for (const ShapeCounts& shape : counts_->kernel().shapes) {
    const Column& warps = shape.columns[Metric::warp_instructions];
    sum += warps.empty() ? 0 : amount(warps[instruction]);
  }
  return sum / launches_;
}

Forecast::Demands Forecast::demands_with(const Fix& fix) const {
  Cycles cycles = cycles_;
  double latency = all_latency_;
  for (const auto& [instruction, saved] : fix.warp_instructions_saved) {
    const double executions = executions_of(instruction);
    const double fewer = std::min(executions, saved / launches_);
    for (auto [sum, each] : std::views::zip(cycles, cycles_of(instruction))) sum -= fewer * each;
    if (const auto own = latency_.find(instruction); own != latency_.end() && fewer > 0)
      latency -= own->second * fewer / executions;
  }
  if (fix.keeps_the_longest_warp) latency = std::max(latency, all_latency_ / std::max(1.0, waves_));

  const Counts& total = counts_->total();
  const double speed = clock_ * (fix.uses_all_multiprocessors ? multiprocessors_ : busy_multiprocessors_);
  const double local = amount(total.sum(Metric::local_sectors));
  const double sectors = amount(total.sum(Metric::global_sectors)) + local;
  const double passes = amount(total.sum(Metric::shared_wavefronts) + total.sum(Metric::global_tags)) -
                        fix.wavefronts_saved - fix.tags_saved + (local - fix.local_sectors_saved) / sectors_per_tag;
  const double traffic = sectors > 0 ? 1 - (fix.sectors_saved + fix.local_sectors_saved) / sectors : 1;
  Demands demands{latency / fix.times_the_warps, std::ranges::max(cycles) / speed, passes / launches_ / speed,
                  std::max(least_memory_, memory_ * traffic),
                  other_ * cycles.front() / cycles_.front() * clock_ * busy_multiprocessors_ / speed};
  for (auto [demand, scale] : std::views::zip(demands, scales_)) demand = std::max(0.0, demand * scale);
  return demands;
}

double Forecast::speed_up_with(const Fix& fix) const {
  return time_.each / (time_.each - work_ + work_ * time_for(demands_with(fix)) / time_for(demands_with({})));
}

// Each thread then fetches a sector of its own, from its own line of the cache.
Fix Forecast::with_scattering(Fix fix) const {
  for (std::uint32_t i = 0; i < counts_->kernel().code.size(); ++i) {
    if (!counts_->kernel().code.sass[i].contains("G.E")) continue;
    const Counts own = counts_->of(i);
    // An access that all threads share stays as it is.
    if (own.sum(Metric::global_sectors) < 2 * own.warp_instructions()) continue;
    fix.sectors_saved -= std::max(0.0, amount(own.working()) - amount(own.sum(Metric::global_sectors)));
    fix.tags_saved -= std::max(0.0, amount(own.working()) - amount(own.sum(Metric::global_tags)));
  }
  return fix;
}

double Forecast::time_for(const Demands& demands) {
  double sum = 0;
  for (const double demand : demands) sum += std::pow(demand, smoothness);
  return std::pow(sum, 1 / smoothness);
}

Bound Forecast::largest_of(const Demands& demands) {
  return static_cast<Bound>(std::ranges::max_element(demands) - demands.begin());
}

}  // namespace lanescope
