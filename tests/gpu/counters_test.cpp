
#include <format>

#include "core/topics/launch/budget.hpp"
#include "core/topics/launch/occupancy.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace lanescope::test {
namespace {

class GpuCounters : public Gpu {
 protected:
  // A replay changes what the caches hold, so ncu is given counters that need as many passes as ours.
  Outcome run_ncu() {
    return shell(
        "ncu --clock-control none --cache-control none --print-units base --metrics gpu__time_duration.sum,"
        "smsp__inst_issued.sum,smsp__inst_executed.sum,sm__warps_active.avg.pct_of_peak_sustained_active,"
        "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum,l1tex__data_bank_conflicts_pipe_lsu_mem_gds.sum,"
        "smsp__imc_requests_lookup_miss.sum ./program >ncu.txt");
  }

  [[nodiscard]] bool has_durations() const { return !outcome_.err.contains("This CUPTI gives no durations"); }

  // One value for each launch.
  std::vector<double> from_ncu(const std::string& metric) {
    std::istringstream values(
        shell(std::format(R"(awk '$1 == "{}" {{ gsub(",", ""); print $NF }}' ncu.txt)", metric)).out);
    return {std::istream_iterator<double>(values), {}};
  }
};

TEST_F(GpuCounters, AgreeWithNsightCompute) {
  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "This test needs ncu.";
  compile("resources/examples/transpose.cu");
  const Profile profile = record_command("--counters -- ./program");
  EXPECT_THAT(outcome_.err, testing::StartsWith("lanescope: the program will run twice"));
  ASSERT_EQ(run_ncu().status, 0);
  const Kernel& kernel = profile.kernels.at(1);
  for (const auto& [name, metric, spread] :
       {std::tuple(counter::executed, "smsp__inst_executed.sum", 0.0),
        {counter::issued, "smsp__inst_issued.sum", 0.005},
        {counter::shared_bank_conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 0.01},
        {counter::nanoseconds, "gpu__time_duration.sum", 0.2}}) {
    if (name == counter::nanoseconds && !has_durations()) {
      EXPECT_FALSE(per_launch(kernel, name));
      continue;
    }
    const double theirs = from_ncu(metric).at(1);
    EXPECT_NEAR(per_launch(kernel, name).value(), theirs, theirs * spread) << name;
  }
  const Residency residency = residency_of(kernel.shapes[0].shape, profile.devices[0]).value();
  EXPECT_NEAR(100 * residency.achieved_warps.value() / residency.max_warps,
              from_ncu("sm__warps_active.avg.pct_of_peak_sustained_active").at(1), 3);
}

TEST_F(GpuCounters, NeverDisturbAProgramThatWaitsCapturesOrResets) {
  compile("tests/gpu/programs/traps.cu");
  EXPECT_TRUE(per_launch(kernel_named(record_command("--counters -- ./program wait"), "plain"), counter::executed));
  EXPECT_THAT(outcome_.err, HasSubstr("No hardware counters for ping, pong"));
  for (const char* mode : {"capture", "graph_waits_for_host", "shapes", "fork", "no_sync"}) {
    record_command(std::string("--counters -- ./program ") + mode);
    EXPECT_THAT(outcome_.err, Not(testing::ContainsRegex("[Tt]he second run[^,]"))) << mode;
  }
  compile(zoo_source);
  EXPECT_EQ(kernel_named(record_command("--counters -- ./program reset"), "uniform")
                .shapes[0]
                .shape.counters.at(counter::launches),
            2U);
}

}  // namespace
}  // namespace lanescope::test
