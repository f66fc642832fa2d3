#pragma once

#include <functional>

#include "core/analysis/counts.hpp"
#include "core/profile/profile_file.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {

constexpr const char* zoo_source = "tests/data/zoo.cu";

// A test that records on a real GPU.
class Gpu : public Workspace {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  // `arguments` are those of `lanescope record`.
  Profile record_command(const std::string& arguments, int status = 0) {
    fs::remove("p.lanescope");
    outcome_ = shell("lanescope record -o p.lanescope " + options_ + ' ' + arguments);
    EXPECT_EQ(outcome_.status, status) << arguments << ": " << outcome_.err;
    return fs::exists("p.lanescope") ? load_profile("p.lanescope") : Profile();
  }
  Profile record(const std::string& arguments, int status = 0) {
    return record_command("-- ./program " + arguments, status);
  }

  static std::uint64_t working_in(const Profile& profile, std::string_view symbol) {
    return KernelCounts(kernel_named(profile, symbol)).total().working();
  }

  // With the repeats that were timed instead.
  static std::uint64_t measured_or_timed(const Kernel& kernel) {
    const auto timed = kernel.unmeasured.find(std::string(reasons::for_time.words));
    return kernel.measured_launches() + (timed == kernel.unmeasured.end() ? 0 : timed->second);
  }

  // The threads of the instruction that ran most.
  static std::uint64_t hottest_in(const Kernel& kernel) {
    std::uint64_t most = 0;
    for (const KernelCounts counts(kernel); const std::uint32_t i : all_instructions(kernel)) {
      most = std::max(most, counts.of(i)[Metric::thread_instructions].value_or(0));
    }
    return most;
  }

  // Runs `test` with counting by basic block, and again with CUPTI alone.
  void with_each_engine(const std::function<void()>& test) {
    for (const char* options : {"--engine auto", "--engine cupti"}) {
      SCOPED_TRACE(options_ = options);
      test();
    }
    options_.clear();
  }

  std::string options_;  // of each recording
  Outcome outcome_;
};

#define SKIP_WITHOUT_MODULE(name)                                                                        \
  if (shell("python3 -c 'import importlib.util as u; exit(not u.find_spec(\"" name "\"))'").status != 0) \
  GTEST_SKIP() << "This test needs Python's " name "."

}  // namespace lanescope::test
