#include "core/machine_code/cubin_scan.hpp"
#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using Scanning = Workspace;

TEST_F(Scanning, FindsKernelsAndSourcesAndSurvivesDamage) {
  const std::string cubin = read_file(recorded_cubin());
  const CubinScan scan = scan_cubin(cubin);
  EXPECT_EQ(scan.kernels.size(), 14U);
  EXPECT_FALSE(scan.has_shared_functions);
  EXPECT_THAT(scan.sources, Contains("/tmp/zoo/zoo_util.cuh"));
  for (const auto& [symbol, waiting, children, is_fragile, reads_constants] : scan.kernels)
    EXPECT_EQ(waiting.polls, symbol == "grid_sync") << symbol;
  EXPECT_THAT(scan_cubin(std::string_view(cubin).substr(0, 5000)).kernels, IsEmpty());
}

TEST_F(Scanning, FindsKernelsWhoseResultCuptiCouldChange) {
  if (!has_nvcc()) GTEST_SKIP() << "This test needs nvcc.";
  ASSERT_EQ(shell(nvcc() + " -cubin -arch=sm_90 " + shell_words({in_project("tests/data/instructions.cu")})).status, 0);
  const std::string cubin = read_file("instructions.cubin");
  const CubinScan scan = scan_cubin(cubin);
  EXPECT_TRUE(std::ranges::any_of(scan.kernels, &CubinScan::Kernel::is_fragile));
  for (const CubinScan::Kernel& kernel : scan.kernels) EXPECT_EQ(kernel.is_fragile, kernel.symbol == "fragile");
}

TEST_F(Scanning, PathsKeepTheirAccents) {
  if (!has_nvcc()) GTEST_SKIP() << "This test needs nvcc.";
  ASSERT_EQ(shell("echo '__global__ void f(int* x) { *x = 1; }' >größe.cu; " + nvcc() +
                  " -lineinfo -cubin größe.cu -o f.cubin")
                .status,
            0);
  EXPECT_THAT(scan_cubin(read_file("f.cubin")).sources, ElementsAre(fs::absolute("größe.cu")));
}

TEST_F(Scanning, FindsPollingLoopsOnEveryArchitecture) {
  if (!has_nvcc()) GTEST_SKIP() << "This test needs nvcc.";
  const Outcome known = shell("nvcc --list-gpu-code");
  const std::string source = shell_words({in_project("tests/data/polling.cu")});
  const auto check = [&](const std::string& options) {
    ASSERT_EQ(shell(nvcc() + " -cubin -o polling.cubin " + options + ' ' + source).status, 0) << options;
    const std::string cubin = read_file("polling.cubin");
    const CubinScan scan = scan_cubin(cubin);
    EXPECT_EQ(scan.kernels.size(), 23U);
    for (const auto& [symbol, waiting, children, is_fragile, reads_constants] : scan.kernels) {
      SCOPED_TRACE(std::string(symbol) + ' ' + options);
      if (options.ends_with("-G") && symbol == "may_wait_through_l1") continue;  // it calls a function for the load
      // Debug code hides an atomic's operand, and -rdc keeps the kind that returns a value even if that is not used.
      const bool is_opaque = options.ends_with("-G") && (symbol.starts_with("may") || symbol == "counts");
      const bool waits = symbol.starts_with("waits") || is_opaque;
      const bool may = symbol.starts_with("may") || (symbol == "counts" && options.ends_with("-rdc=true"));
      EXPECT_EQ(waiting.polls, waits || may);
      EXPECT_EQ(waiting.spins, waits && !symbol.ends_with("cutlass"));
    }
  };
  for (const std::string_view architecture : split(trimmed(known.out), '\n')) {
    if (std::stoi(std::string(architecture.substr(3))) >= 70) check("-arch=" + std::string(architecture));
  }
  for (const char* options : {"-arch=sm_80 -G", "-arch=sm_90 -G", "-arch=sm_75 -rdc=true", "-arch=sm_90 -rdc=true"}) {
    check(options);
  }
}

TEST_F(Scanning, FindsTheKernelsThatAKernelLaunches) {
  if (!has_nvcc()) GTEST_SKIP() << "This test needs nvcc.";
  const std::string source = shell_words({in_project("tests/data/cases/child_kernels.cu")});
  for (const char* options : {" -arch=sm_75 ", " -arch=sm_90 -G "}) {
    ASSERT_EQ(shell(nvcc() + " -rdc=true -dlink -cubin -o nested.cubin" + options + source).status, 0);
    const std::string cubin = read_file("nested.cubin");
    std::map<std::string_view, std::vector<std::string_view>> found;
    for (const auto& [symbol, waiting, children, is_fragile, reads_constants] : scan_cubin(cubin).kernels)
      found[symbol] = children;
    EXPECT_THAT(found["_Z6parentPi"], ElementsAre("_Z5childPi"));
    EXPECT_THAT(found["_Z4nestPii"], ElementsAre("_Z4nestPii"));
    EXPECT_THAT(found["_Z5childPi"], IsEmpty());
  }
}

}  // namespace
}  // namespace lanescope::test
