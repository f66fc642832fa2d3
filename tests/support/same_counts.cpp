#include "tests/support/same_counts.hpp"

#include <gtest/gtest.h>

#include "core/analysis/counts.hpp"
#include "core/sass/instruction.hpp"
#include "tests/support/recordings.hpp"

namespace lanescope::test {

std::size_t expect_same_counts(const Profile& ours, const Profile& peer) {
  EXPECT_EQ(ours.kernels.size(), peer.kernels.size());
  std::size_t compared = 0;
  for (const Kernel& theirs : peer.kernels) {
    const Kernel& own = kernel_named(ours, theirs.symbol);
    EXPECT_EQ(own.measured_launches(), theirs.measured_launches()) << own.symbol;
    EXPECT_EQ(own.code.size(), theirs.code.size()) << own.symbol;
    const KernelCounts own_counts(own);
    const KernelCounts their_counts(theirs);
    for (std::uint32_t i = 0; i < std::min(own.code.size(), theirs.code.size()); ++i) {
      EXPECT_EQ(Instruction(own.code.sass[i]).opcode(), Instruction(theirs.code.sass[i]).opcode())
          << own.symbol << ' ' << i;
      for (const MetricName& name : metrics) {
        const std::optional<std::uint64_t> count = their_counts.of(i)[name.metric];
        // In how many groups threads reach a barrier depends on timing.
        const bool varies = name.metric == Metric::warp_instructions && own.code.sass[i].starts_with("BSYNC");
        if (!count || varies) continue;
        EXPECT_EQ(own_counts.of(i)[name.metric], count) << own.symbol << ' ' << own.code.sass[i] << ' ' << name.stored;
        ++compared;
      }
    }
  }
  return compared;
}

}  // namespace lanescope::test
