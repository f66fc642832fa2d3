// From a synthetic kernel to its counts: the probes, run by an emulator, then the arena and the readout.
#include <gmock/gmock.h>

#include <cstring>
#include <ranges>

#include "cupti_collector/rewriting/counting_code.hpp"
#include "cupti_collector/rewriting/instructions.hpp"
#include "cupti_collector/sources/block_counters/arena.hpp"
#include "cupti_collector/sources/block_counters/readout.hpp"
#include "tests/collector/warp_emulator.hpp"

namespace lanescope::test {
namespace {

namespace sass = collector::sass;

class HostMemory final : public collector::CopiesApi {
 public:
  collector::LoadedCopy load(collector::LoadedKernel& /*kernel*/, const collector::Idle& /*idle*/) override {
    return {};
  }
  void unload(const collector::LoadedCopy& /*copy*/, const collector::Idle& /*idle*/) override {}
  void fit(const collector::LoadedCopy& /*copy*/, const collector::Launch& /*launch*/) override {}
  std::vector<collector::KernelPointer> loaded_kernels() override { return {}; }

  std::optional<std::uint64_t> allocate(std::size_t bytes) override {
    memory_.reset(std::calloc(bytes, 1));
    return std::bit_cast<std::uint64_t>(memory_.get());
  }
  bool read(std::uint64_t address, std::span<std::byte> into) override {
    return std::ranges::copy_n(std::bit_cast<const std::byte*>(address), std::ssize(into), into.begin()), true;
  }
  bool clear(std::uint64_t address, std::size_t bytes) override {
    return std::memset(std::bit_cast<void*>(address), 0, bytes), true;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, &std::free};
};

constexpr std::uint32_t global_load = 7;
constexpr std::uint32_t shared_load = 9;
constexpr std::uint32_t back_edge = 13;
constexpr unsigned total_register = 6;

// Lane i loops i + 1 times. Its global load has a stride of R0 bytes, and the odd lanes load from one shared bank.
std::vector<Word> synthetic_kernel(bool uses_all_predicates) {
  using namespace sass;
  std::vector<Word> code{read_special(1, Special::lane),
                         bits_in_both(4, 1, Number{1}),
                         compare(0, 4, Comparison::unequal, zero_register),
                         multiply_add(2, 1, 0U, zero_register),
                         multiply_add(5, 1, Number{128}, zero_register),
                         move(3, zero_register),
                         add(1, 1, Number{1}),
                         load(4, 2),
                         add(total_register, total_register, Number{1}),
                         when(0, make(0x984, 0x800, 4, 5)),
                         when(negated, add(total_register, total_register, Number{100})),
                         add(1, 1, Number{~0U}),
                         compare(1, 1, Comparison::unequal, zero_register),
                         architecture_of(90).with_distance(when(1, branch()), -7 * 16),
                         make(0x94d, 0x3800000)};
  for (Predicate unused = 2; uses_all_predicates && unused < true_predicate; ++unused)
    code.push_back(compare(unused, 0, Comparison::equal, 0U));
  return code;
}

TEST(Arena, SoonHoldsAllTheKernelsOfALoop) {
  const collector::CountingPlan plan{.stretches = {{}}, .counters = 200};
  HostMemory memory;
  collector::Arena arena(memory);
  arena.open();
  const auto holds = [&](int kernels) {
    const auto has_room = [&](int /*kernel*/) {
      return arena.take(plan, {.grid = {1000, 1, 1}, .block = {256, 1, 1}}, true).has_value();
    };
    const bool all = std::ranges::all_of(std::views::iota(0, kernels), has_room);
    arena.take_all_back();
    return all;
  };
  EXPECT_TRUE(std::ranges::any_of(std::array{80, 80, 80}, holds));
  EXPECT_TRUE(holds(80));
}

class Probing : public testing::TestWithParam<bool> {
 protected:
  // `stride_of` takes the warp's number.
  Columns count(std::uint32_t warps, bool is_new, std::uint32_t (*stride_of)(std::uint32_t)) {
    const collector::CountingCode code = collector::add_probes({synthetic_kernel(GetParam()), 90, 10}, 0);
    collector::Arena arena(memory_);
    arena.open();
    const collector::ProbeArguments piece =
        arena.take(code.plan, {.grid = {warps, 1, 1}, .block = {32, 1, 1}}, is_new).value();
    WarpEmulator warp(code.words, std::as_bytes(std::span(&piece, 1)));
    for (std::uint32_t number = 0; number < warps; ++number) {
      warp.run(number, stride_of(number));
      for (unsigned lane = 0; lane < warp_size; ++lane)
        EXPECT_EQ(warp.value_of(lane, total_register), (lane + 1) * (lane % 2 == 0 ? 101 : 1));
    }
    const collector::Arena::Contents contents = arena.read(code.plan, piece).value();
    return collector::Readout().columns(code.plan, contents.counters, contents.log);
  }

  HostMemory memory_;
};

TEST_P(Probing, CountsASmallLaunchExactlyAndChangesNothing) {
  constexpr std::uint64_t warps = 3;
  const Columns counts = count(warps, true, [](std::uint32_t /*warp*/) { return 32U; });
  const auto each_warp = [&](Metric metric, std::uint32_t i) {
    return static_cast<double>(counts[metric].at(i)) / warps;
  };
  EXPECT_EQ(each_warp(Metric::warp_instructions, global_load), 32);
  EXPECT_EQ(each_warp(Metric::thread_instructions, global_load), 528);
  EXPECT_EQ(each_warp(Metric::predicated_on, shared_load), 272);
  EXPECT_EQ(each_warp(Metric::predicated_on, shared_load + 1), 256);
  EXPECT_EQ(each_warp(Metric::predicated_on, back_edge), 528 - 32);
  EXPECT_EQ(each_warp(Metric::divergent_branches, back_edge), 31);
  EXPECT_EQ(each_warp(Metric::uniform_branches, back_edge), 1);
  EXPECT_EQ(each_warp(Metric::global_sectors, global_load), 528);
  EXPECT_EQ(each_warp(Metric::global_sectors_ideal, global_load), 8 * (1 + 2 + 3 + 4));
  EXPECT_EQ(each_warp(Metric::shared_wavefronts, shared_load), 272);
  EXPECT_THAT(counts.unsampled_threads, testing::IsEmpty());

  const Activity& loop = counts.activity.at(1).each;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    EXPECT_EQ(loop.warps[lane + 1], warps);
    EXPECT_EQ(loop.lanes[lane], warps * (lane + 1));
  }
}

TEST_P(Probing, ASampleThatThinsOutStandsForLateWarpsToo) {
  constexpr std::uint32_t warps = 160;
  const Columns counts = count(warps, false, [](std::uint32_t warp) { return warp < warps / 2 ? 0U : 32U; });
  EXPECT_EQ(counts[Metric::thread_instructions][global_load], warps * 528);
  EXPECT_GT(counts.unsampled_threads.at(global_load), warps * 528 / 2);
  EXPECT_EQ(counts[Metric::shared_wavefronts][shared_load], warps * 272);  // the same for each thread, so it is exact
  const double sectors = warps / 2.0 * (32 + 528);
  EXPECT_NEAR(counts[Metric::global_sectors][global_load], sectors, 3 * counts.sampling_error.at(global_load));
  EXPECT_LT(counts.sampling_error.at(global_load), sectors / 10);
  EXPECT_LE(counts.sampling_error.size(), shared_load);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutAFreePredicate, Probing, testing::Bool());

}  // namespace
}  // namespace lanescope::test
