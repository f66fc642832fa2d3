#include "cupti_collector/driver/device_support.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using collector::why_unsupported;
using Levels = CUpti_Profiler_DeviceSupported_Params;

TEST(DeviceSupport, EachSetUpGetsItsOwnRemedy) {
  for (const auto& [level, words] : {std::pair(&Levels::vGpu, "virtual GPU"),
                                     {&Levels::confidentialCompute, "Confidential"},
                                     {&Levels::sli, "SLI"},
                                     {&Levels::cmp, "mining"},
                                     {&Levels::wsl, "WSL"}}) {
    collector::DeviceSupport support;
    support.levels.*level = CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED;
    EXPECT_THAT(why_unsupported(support).value(), HasSubstr(words));
  }
  EXPECT_THAT(why_unsupported({.is_mig = true}).value(), HasSubstr("MIG"));
  EXPECT_THAT(why_unsupported({.is_under_mps = true}).value(), HasSubstr("MPS"));
  EXPECT_THAT(why_unsupported({.compute_capability = 70, .cupti_version = 130000}).value(), HasSubstr("CUDA 12"));
  EXPECT_EQ(why_unsupported({.compute_capability = 70, .cupti_version = 26}), std::nullopt);
}

}  // namespace
}  // namespace lanescope::test
