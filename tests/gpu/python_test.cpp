#include "core/analysis/lines.hpp"
#include "core/support/text.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

class GpuPython : public Gpu {
 protected:
  static std::string python(const std::string& script, const std::string& arguments) {
    return shell_words({"python3", in_project("tests/gpu/programs") / script}) + ' ' + arguments;
  }

  // The sources of the kernel whose symbol holds `name`, one after the other.
  static std::string sources_of(const Profile& profile, std::string_view name) {
    std::string text;
    for (const Kernel& kernel : profile.kernels) {
      if (!kernel.symbol.contains(name)) continue;
      for (const std::uint32_t file : files_of(kernel, profile)) text += profile.sources[file].bytes.value_or("");
    }
    return text;
  }
};

TEST_F(GpuPython, TorchrunWorksInsideAndOutside) {
  SKIP_WITHOUT_MODULE("torch");
  const std::string torchrun =
      "python3 -m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2 --no-python ";
  const Profile inside = record_command("-- " + torchrun + python("ranks.py", ""));
  const Outcome outside = shell(torchrun + "lanescope record -- " + python("ranks.py", "") +
                                " && lanescope merge python3.rank[01].lanescope -o all");
  ASSERT_EQ(outside.status, 0) << outside.err;
  for (const Profile& profile : {inside, load_profile("all")}) {
    ASSERT_EQ(profile.kernels.size(), 1U);
    const auto& [least, most] = profile.kernels[0].spread.warp_instructions;
    EXPECT_EQ(least.process + ", " + most.process, "rank 0, rank 1");
    EXPECT_EQ(most.value, 2 * least.value);
  }
}

TEST_F(GpuPython, TrainingGivesTheSameLossAndEveryKernelIsMeasured) {
  SKIP_WITHOUT_MODULE("torch");
  const Profile profile = record_command("-- " + python("training.py", "graph 3"));
  EXPECT_EQ(outcome_.out, shell(python("training.py", "graph 3")).out);
  EXPECT_GT(profile.kernels.size(), 15U);
  EXPECT_FALSE(profile.run.partial);
  for (const Kernel& kernel : profile.kernels)
    EXPECT_GT(kernel.measured_launches(), 0U) << kernel.symbol << outcome_.err;
}

TEST_F(GpuPython, TorchsOwnProfilerIsNamedAndItsRangesAreFollowed) {
  SKIP_WITHOUT_MODULE("torch");
  record_command("--nvtx-range training -- " + python("training.py", "profiler 1"));
  EXPECT_THAT(outcome_.err, AllOf(HasSubstr("MULTIPLE_SUBSCRIBERS"), HasSubstr("outside the NVTX range")));
}

TEST_F(GpuPython, TritonsMaskedThreadsAreLostOnItsLoad) {
  SKIP_WITHOUT_MODULE("triton");
  const Profile profile = record_command("-- " + python("jit.py", "triton"));
  EXPECT_THAT(sources_of(profile, "masked_copy"), HasSubstr("tl.load(source"));
  const Kernel& kernel = kernel_named(profile, "masked_copy");
  std::uint64_t on_loads = 0;
  for (const std::uint32_t i : all_instructions(kernel)) {
    if (kernel.code.sass[i].contains("LDG")) on_loads += KernelCounts(kernel).of(i).lost();
  }
  EXPECT_EQ(on_loads, 128U - 99U);  // blue, or red where the compiler has put a branch round the load
}

TEST_F(GpuPython, TorchCompileShowsItsGeneratedSource) {
  SKIP_WITHOUT_MODULE("triton");
  set_variable("TRITON_DISABLE_LINE_INFO", "0");
  EXPECT_THAT(sources_of(record_command("-- " + python("jit.py", "compile")), "triton_poi"), HasSubstr("tl.store"));
}

TEST_F(GpuPython, NumbaShowsThePythonFile) {
  SKIP_WITHOUT_MODULE("numba");
  const Profile profile = record_command("-- " + python("jit.py", "numba"));
  EXPECT_THAT(sources_of(profile, "count_up"), HasSubstr("def count_up"));
  EXPECT_GT(hottest_in(profile.kernels.at(0)), 32U);
}

TEST_F(GpuPython, CupysProgramsAreKeptApartWithTheirSourcesAtTheLoad) {
  SKIP_WITHOUT_MODULE("cupy");
  const Profile profile = record_command("-- " + python("jit.py", "cupy"));
  ASSERT_EQ(profile.kernels.size(), 2U);
  EXPECT_THAT(sources_of(profile, "fill"), testing::ContainsRegex("= 1;.*= 2;"));
  EXPECT_NE(profile.kernels[0].code.sass, profile.kernels[1].code.sass);
  EXPECT_EQ(hottest_in(profile.kernels[1]), 32U);
}

}  // namespace
}  // namespace lanescope::test
