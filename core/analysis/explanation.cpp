#include "core/analysis/explanation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/support/text.hpp"

namespace lanescope {
namespace {

// The block size, if the kernel had only one and it leaves a warp partly empty.
std::optional<std::uint64_t> uneven_block_size(const Kernel& kernel) {
  if (kernel.shapes.size() != 1 || !kernel.shapes[0].shape.block) return std::nullopt;
  const std::uint64_t threads = volume(*kernel.shapes[0].shape.block);
  return threads % warp_size == 0 ? std::nullopt : std::optional(threads);
}

std::string about_inactive(const Counts& counts, const Kernel& kernel) {
  const std::string share = percent(counts.share_of_slots(counts.inactive()));
  const std::string_view reasons = "took the other side of a branch, finished a loop sooner or have returned";
  const std::optional<std::uint64_t> block_size = uneven_block_size(kernel);
  if (!block_size) return fmt::format("{} are inactive: they {}, and the warp runs this without them.", share, reasons);

  const std::uint64_t empty = warp_size - *block_size % warp_size;
  const double by_block_size = Counts::ratio(empty, *block_size + empty);
  const bool more = counts.share_of_slots(counts.inactive()) > by_block_size + 1e-9;
  return fmt::format(
      "{} are inactive: a block of {} leaves {} of its last warp empty{}. Make the block size a multiple of 32.", share,
      counted(*block_size, "thread"), counted(empty, "slot"),
      more ? fmt::format(", and others may be threads that {}", reasons) : "");
}

std::string about_predicated_off(const Counts& counts, const Kernel& kernel) {
  const std::string share = percent(counts.share_of_slots(counts.predicated_off()));
  if (kernel.code.sass.front().empty()) return fmt::format("{} are predicated off: their condition is false.", share);
  if (counts.harmless_off() == counts.predicated_off()) {
    return fmt::format("{} are predicated off only in that they did not take a jump, which wastes nothing.", share);
  }
  const std::string jumps = fmt::format(" Of these, {} only did not take a jump, which wastes nothing.",
                                        percent(Counts::ratio(counts.harmless_off(), counts.predicated_off())));
  return fmt::format(
      "{} are predicated off: their condition is false, so they go through the instruction with no effect.{}", share,
      counts.harmless_off() > 0 ? jumps : "");
}

}  // namespace

std::string describe_size(const Dim3& size, std::string_view times) {
  const int dimensions = size[2] > 1 ? 3 : 1 + static_cast<int>(size[1] > 1);
  return fmt::format("{}", fmt::join(size.begin(), size.begin() + dimensions, times));
}

Explanation explain(const Counts& counts, const Kernel& kernel) {
  if (!counts[Metric::warp_instructions]) return {"Not measured"};
  if (!counts.ran()) return {"No warp ran this"};
  if (counts.working() == counts.slots()) return {"All 32 threads work", "Nothing is lost here."};

  std::vector<std::string> sentences;
  // A kind that is a hundredth of the other is not worth a sentence.
  if (counts.inactive() > counts.predicated_off() / 100) sentences.push_back(about_inactive(counts, kernel));
  if (counts.predicated_off() > counts.inactive() / 100) sentences.push_back(about_predicated_off(counts, kernel));
  if (const std::uint64_t splits = counts[Metric::divergent_branches].value_or(0); splits > 0) {
    sentences.push_back(fmt::format("Branches here split a warp {}.", counted(splits, "time")));
  }
  return {fmt::format("{} of 32 threads work, on average", describe_threads(counts.threads_per_warp(counts.working()))),
          fmt::format("{}", fmt::join(sentences, " "))};
}

std::string describe_threads(double threads) {
  if (threads == std::floor(threads)) return fmt::format("{:.0f}", threads);
  if (threads < 0.1) return "<0.1";
  if (threads > warp_size - 0.1) return ">31.9";
  return fmt::format("{:.1f}", threads);
}

std::string describe_launches(std::uint64_t launches, std::uint64_t measured) {
  std::string all = counted(launches, "launch", "launches");
  return measured == launches ? all : fmt::format("measured {} of {}", grouped(measured), all);
}

std::string describe_launches(const Kernel& kernel) {
  return describe_launches(kernel.launches(), kernel.measured_launches());
}

std::string describe_shape(const Shape& shape) {
  return fmt::format("blocks of {}, {}", shape.block ? describe_size(*shape.block) : "several shapes",
                     describe_launches(shape.launches, shape.measured_launches));
}

std::string describe_blocks(const Kernel& kernel) {
  constexpr std::size_t max_listed = 3;
  std::vector<std::string> sizes;
  for (const ShapeCounts& counts : kernel.shapes) {
    if (!counts.shape.block || sizes.size() == max_listed) return "blocks of several shapes";
    sizes.push_back(describe_size(*counts.shape.block));
  }
  return sizes.empty() ? "block shape not recorded" : fmt::format("blocks of {}", fmt::join(sizes, ", "));
}

std::string describe_efficiency(const Counts& counts) {
  return fmt::format(
      "{}; warp execution efficiency {}, non-predicated {}", counted(counts.warp_instructions(), "warp instruction"),
      percent(counts.warp_execution_efficiency(), 1), percent(counts.warp_nonpred_execution_efficiency(), 1));
}

std::string describe_run(const Run& run) {
  std::string date = run.date.substr(0, std::string_view("2027-01-02T17:49").size());
  std::ranges::replace(date, 'T', ' ');
  return fmt::format("{}, recorded {} UTC", shell_words(run.command), date);
}

std::string describe_device(const Device& device) {
  return fmt::format("{} (sm_{}{})", device.name, device.compute_major, device.compute_minor);
}

}  // namespace lanescope
