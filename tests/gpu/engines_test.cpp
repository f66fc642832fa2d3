// Our own counting against CUPTI's, and against the program alone.
#include <format>
#include <ranges>
#include <set>

#include "core/sass/instruction.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/random_kernels.hpp"

namespace lanescope::test {
namespace {

class GpuEngines : public Gpu {
 protected:
  struct Tally {
    int kernels = 0;
    int rewritten = 0;
    int with_other_warps = 0;  // as each engine's code changes when threads reconverge
    int compared = 0;          // in the threads of every instruction
  };

  // Each line of the output is a result. The compiler's code for a few recursive kernels has no certain one.
  void expect_same_results(const std::string& command) {
    const std::string alone = shell(command).out;
    const Profile reference = record_command("--engine cupti --all-launches -- " + command);
    const std::string with_cupti = outcome_.out;
    const Profile ours = record_command("--all-launches -- " + command);
    for (const auto [number, expected, found] :
         std::views::zip(std::views::iota(0), split(alone, '\n'), split(outcome_.out, '\n'))) {
      if (found == expected) continue;
      const auto differs_alone = [&](int /*run*/) { return split(shell(command).out, '\n').at(number) != expected; };
      EXPECT_TRUE(std::ranges::any_of(std::views::iota(0, 5), differs_alone)) << "line " << number << ": " << found;
    }
    EXPECT_EQ(split(outcome_.out, '\n').size(), split(alone, '\n').size());
    for (const auto [number, expected, found] :
         std::views::zip(std::views::iota(0), split(alone, '\n'), split(with_cupti, '\n'))) {
      if (found != expected) changed_by_cupti_.insert(std::format("k{}", number));
    }
    compare(ours, reference);
    changed_by_cupti_.clear();
  }

  // A wait runs as long as it has to, and BRA.DIV chooses other code for a warp that has not reconverged.
  [[nodiscard]] bool takes_a_way_of_its_own(const Kernel& kernel, const Kernel& reference) const {
    return std::ranges::any_of(all_instructions(kernel), [&](std::uint32_t i) {
      const std::string& sass = kernel.code.sass[i];
      const bool is_such_code = (may_wait_ && sass.contains("YIELD")) || sass.contains("COLLECTIVE");
      return is_such_code && (KernelCounts(kernel).of(i).ran() || KernelCounts(reference).of(i).ran());
    });
  }

  void compare(const Profile& ours, const Profile& reference) {
    EXPECT_EQ(ours.kernels.size(), reference.kernels.size());
    for (const Kernel& kernel : ours.kernels) {
      const auto twin = std::ranges::find_if(reference.kernels, [&](const Kernel& each) {
        return each.symbol == kernel.symbol && (each.cubin == kernel.cubin || !each.cubin);
      });
      ASSERT_NE(twin, reference.kernels.end()) << kernel.symbol;
      const Kernel& other = *twin;
      ++tally_.kernels;
      for (const auto& [reason, launches] : kernel.engines.left_to_cupti) ++reasons_[reason];
      EXPECT_GE(kernel.measured_launches(), other.measured_launches()) << kernel.symbol;
      if (kernel.engines.by_blocks == 0 || kernel.measured_launches() != other.measured_launches()) continue;
      ++tally_.rewritten;
      if (!changed_by_cupti_.contains(kernel.symbol)) compare(kernel, other);
    }
  }

  void compare(const Kernel& kernel, const Kernel& reference) {
    const KernelCounts ours(kernel);
    const KernelCounts theirs(reference);
    const bool same_warps = std::ranges::all_of(all_instructions(kernel), [&](std::uint32_t i) {
      return ours.of(i)[Metric::warp_instructions] == theirs.of(i)[Metric::warp_instructions];
    });
    tally_.with_other_warps += same_warps ? 0 : 1;
    if (!same_warps && takes_a_way_of_its_own(kernel, reference)) return;
    ++tally_.compared;
    int shown = 0;
    for (const std::uint32_t i : all_instructions(kernel)) {
      for (const MetricName& name : metrics) {
        // One thread of each group does an atomic for all.
        const bool is_by_group = Instruction(kernel.code.sass[i]).is_one_of({"RED", "REDG", "ATOMG", "ATOMS"});
        const bool is_of_threads =
            name.metric == Metric::thread_instructions || (name.metric == Metric::predicated_on && !is_by_group);
        const bool is_estimate = name.metric >= Metric::shared_wavefronts && ours.of(i).unsampled_threads() > 0;
        const auto expected = theirs.of(i)[name.metric];
        if (!expected || (!is_of_threads && !same_warps) || is_estimate || ours.of(i)[name.metric] == expected)
          continue;
        if (++shown > 2) return;
        ADD_FAILURE() << std::format("{} {:#x} {}: {} {}, not {}", kernel.symbol.substr(0, 50), kernel.code.offsets[i],
                                     kernel.code.sass[i], name.stored, ours.of(i)[name.metric].value_or(0), *expected);
      }
    }
  }

  void TearDown() override {
    if (tally_.kernels == 0) return;
    std::puts(std::format("{} kernels, {} rewritten, {} compared, {} with other warp counts", tally_.kernels,
                          tally_.rewritten, tally_.compared, tally_.with_other_warps)
                  .c_str());
    for (const auto& [reason, kernels] : reasons_) std::puts(std::format("{}: {}", kernels, reason).c_str());
  }

  bool may_wait_ = true;
  Tally tally_;
  std::map<std::string, int> reasons_;
  std::set<std::string> changed_by_cupti_;  // random kernels, whose counts are then those of other work
};

TEST_F(GpuEngines, PassTheTrial) {
  EXPECT_THAT(shell("lanescope trial").out, testing::MatchesRegex("(sm_[0-9]+: passed\n)+"));
}

TEST_F(GpuEngines, AgreeOnRandomKernels) {
  constexpr int programs = 12;
  may_wait_ = false;
  for (int seed = 0; seed < programs; ++seed) replace_file(std::format("{}.cu", seed), random_program(seed, 50));
  const Outcome built =
      shell(std::format("seq 0 {} | xargs -P $(nproc) -I N {} -w -O3 -arch=native N.cu -o N", programs - 1, nvcc()));
  ASSERT_EQ(built.status, 0) << built.err;
  for (int seed = 0; seed < programs; ++seed) {
    SCOPED_TRACE(seed);
    expect_same_results(std::format("./{}", seed));
  }
  EXPECT_GE(tally_.rewritten, 500);
  EXPECT_GE(tally_.compared, 400);
  EXPECT_LT(tally_.rewritten, tally_.kernels) << "none is at the register limit";
}

TEST_F(GpuEngines, CopiesAreCleanUnderComputeSanitizer) {
  if (shell("command -v compute-sanitizer").status != 0) GTEST_SKIP() << "This test needs compute-sanitizer.";
  replace_file("random.cu", random_program(0, 50));
  ASSERT_EQ(shell(nvcc() + " -w -O3 -arch=native -cubin random.cu -o random.cubin").status, 0);
  const Outcome outcome = shell("compute-sanitizer copy-runner random.cubin");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("50 copies have counted"), HasSubstr("ERROR SUMMARY: 0 errors")));
}

TEST_F(GpuEngines, AgreeOnTheTestKernels) {
  for (const auto& [source, arguments] : {std::pair(zoo_source, " once | cut -d, -f1"),
                                          {"tests/data/flow.cu", ""},
                                          {"tests/data/memory.cu", ""},
                                          {"tests/data/cases/device_services.cu", ""},
                                          {"tests/data/cases/elected.cu", ""},
                                          {"tests/data/cases/library_routines.cu", ""}}) {
    compile(source);
    expect_same_results(std::string("./program") + arguments);
  }
  EXPECT_EQ(tally_.rewritten, tally_.kernels);
}

TEST_F(GpuEngines, AgreeOnTheCostOfEachKindOfAccess) {
  compile("tests/data/accesses.cu", "-w -O3");
  options_ = "--skip-kernel '^(lds128|copy_bypass)$'";  // docs/rewriting.md says how these differ
  expect_same_results("./program");
  EXPECT_GE(tally_.compared, 37);
}

TEST_F(GpuEngines, AgreeOnThrustCubAndCublas) {
  compile("tests/gpu/programs/libraries.cu", "-O3 -lineinfo --extended-lambda -lcublas");
  expect_same_results("./program");
  EXPECT_GT(tally_.rewritten, tally_.kernels / 2);
}

TEST_F(GpuEngines, AgreeOnPyTorchAndTriton) {
  SKIP_WITHOUT_MODULE("torch");
  SKIP_WITHOUT_MODULE("triton");
  expect_same_results(shell_words({"python3", in_project("tests/gpu/programs/frameworks.py")}));
  EXPECT_GT(tally_.rewritten, tally_.kernels / 2);
}

}  // namespace
}  // namespace lanescope::test
