#include "core/topics/launch/occupancy.hpp"
#include "cupti_collector/driver/occupancy.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

Shape launched_on(const Device& device, std::uint32_t threads, int registers) {
  spool::Checkpoint checkpoint{{{"", {device}}}, {{.resources = {registers}}}};
  checkpoint.kernels[0].add({{.block = Dim3{threads, 1, 1}, .grids = {{{1, 1, 1}}}}});
  collector::add_occupancy(checkpoint);
  return checkpoint.kernels[0].shapes[0].shape;
}

TEST(Occupancy, AFullBlockAt64RegistersFitsOnce) {
  const Device& device = zoo().devices[0];
  ASSERT_EQ(device.limits.at("registers_per_sm"), 65536);
  const Shape shape = launched_on(device, 1024, 64);
  EXPECT_EQ(residency_of(shape, device).value().blocks, 1);
  EXPECT_THAT(residency_of(shape, device).value().limited_by, ElementsAre("registers"));
  EXPECT_EQ(launched_on(device, 1024, 65).occupancy.value().blocks, 0);
}

// The limits are those of the CUDA programming guide's table.
TEST(Occupancy, ComputeCapability32Holds16Blocks64WarpsAnd2048Threads) {
  const Device device{"",
                      3,
                      2,
                      {{"multiprocessors", 1},
                       {"threads_per_sm", 2048},
                       {"threads_per_block", 1024},
                       {"registers_per_sm", 65536},
                       {"registers_per_block", 32768},
                       {"shared_bytes_per_sm", 49152},
                       {"shared_bytes_per_block", 49152},
                       {"shared_bytes_per_block_opt_in", 49152},
                       {"shared_bytes_reserved_per_block", 0}}};
  std::array<int, 3> most{};
  for (std::uint32_t threads = 1; threads <= 1024; threads += 1 + threads / 32) {
    const Shape shape = launched_on(device, threads, 16);
    const Residency residency = residency_of(shape, device).value();
    most = {std::max(most[0], residency.blocks), std::max(most[1], residency.warps()),
            std::max(most[2], residency.threads())};
  }
  const Shape full = launched_on(device, 128, 16);
  EXPECT_EQ(residency_of(full, device).value().threads(), 2048);
  EXPECT_THAT(most, ElementsAre(16, 64, testing::Le(2048)));
}

TEST_F(Gpu, TheOccupancyTablesAreTheDriversAnswers) {
  compile("tests/gpu/programs/occupancy.cu");
  const Profile profile = record("");
  std::istringstream answers(outcome_.out);
  std::string symbol;
  int compared = 0;
  for (int launched = 0, threads = 0, bytes = 0, blocks = 0;
       answers >> symbol >> launched >> threads >> bytes >> blocks; ++compared) {
    const std::vector<ShapeCounts>& shapes = kernel_named(profile, symbol).shapes;
    const Occupancy& tables = std::ranges::find(shapes, launched, [](const ShapeCounts& each) {
                                return volume(*each.shape.block);
                              })->shape.occupancy.value();
    const int stored =
        bytes == 0 ? blocks_at(tables.by_block_size, threads) : blocks_at(tables.by_dynamic_shared_bytes, bytes);
    ASSERT_EQ(stored, blocks) << symbol << ' ' << threads << ' ' << bytes;
  }
  EXPECT_GT(compared, 2000);
}

}  // namespace
}  // namespace lanescope::test
