// `lanescope import`, on pages that Nsight Compute printed for the program of zoo.lanescope.

#include <protozero/pbf_writer.hpp>

#include <format>

#include "core/analysis/lines.hpp"
#include "core/profile/profile_file.hpp"
#include "core/support/text.hpp"
#include "core/topics/threads/tracing.hpp"
#include "tests/support/same_counts.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

class Import : public Workspace {
 protected:
  Import() {
    fs::copy_file(recorded("zoo.ncu.csv"), "sass.csv");
    fs::copy_file(recorded("zoo.ncu-with-cuda.csv"), "both.csv");
    fs::copy_file(recorded_cubin(), "zoo.cubin");
    set_variable("LANESCOPE_NVDISASM", "missing");
    set_variable("LANESCOPE_NCU", "missing");
  }

  Profile import(const std::string& arguments) {
    outcome_ = shell("rm -f p.lanescope; lanescope import -o p.lanescope " + arguments);
    EXPECT_EQ(outcome_.status, 0) << outcome_.err;
    return load_profile("p.lanescope");
  }

  void expect_refusal(const std::string& commands, const std::string& words) const {
    const Outcome outcome = shell(commands + " -o refused.lanescope");
    EXPECT_EQ(outcome.status, 2) << commands;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << commands;
    EXPECT_FALSE(fs::exists("refused.lanescope"));
  }

  // Each kernel's causes, with their lines or without.
  static std::vector<std::string> causes_in(const Profile& profile, bool with_lines) {
    std::vector<std::string> all;
    for (const Kernel& own : zoo().kernels) {
      const Kernel& kernel = kernel_named(profile, own.symbol);
      const std::vector<Cause> causes = threads::trace_idle_threads(KernelCounts(kernel)).causes;
      if (causes.empty()) continue;
      all.push_back(std::format("{} {}", own.symbol, causes[0].kind->name));
      for (const Place& place : chain_of(kernel.code, causes[0].instruction)) {
        if (with_lines) all.back() += ' ' + describe(place, profile);
      }
    }
    return all;
  }

  Outcome outcome_;
};

TEST_F(Import, TheSassFormNeedsNoToolAndSaysWhatItLacks) {
  const Profile profile = import("sass.csv");
  EXPECT_GT(expect_same_counts(zoo(), profile), 3000U);
  EXPECT_EQ(causes_in(profile, false), causes_in(zoo(), false));
  EXPECT_EQ(KernelCounts(kernel_named(profile, "uniform")).total()[Metric::shared_wavefronts], std::nullopt);
  EXPECT_THAT(shell("lanescope report p.lanescope").out,
              AllOf(HasSubstr("block shape not recorded, device not recorded"), HasSubstr("the CSV with --cubin")));
}

TEST_F(Import, TakesAPipe) {
  EXPECT_EQ(import("<(cat sass.csv)").kernels, import("sass.csv").kernels);
  EXPECT_THAT(shell("cat p.lanescope | lanescope report /dev/stdin").out, HasSubstr("mandelbrot"));
  EXPECT_TRUE(temporary_folder_is_empty());
}

TEST_F(Import, ACubinAddsLinesAndChains) {
  for (const char* csv : {"sass.csv", "both.csv"}) {
    const Profile profile = import(csv + std::string(" --cubin zoo.cubin"));
    expect_same_counts(zoo(), profile);
    EXPECT_EQ(causes_in(profile, true), causes_in(zoo(), true)) << csv;
  }
}

TEST_F(Import, TheFormWithCudaHasItsOwnLinesAndText) {
  ASSERT_EQ(shell("sed -i s,/tmp/zoo/,/built/elsewhere/, both.csv").status, 0);
  const Profile profile = import("both.csv");
  expect_same_counts(zoo(), profile);
  EXPECT_EQ(causes_in(profile, true), causes_in(zoo(), true));
  EXPECT_THAT(outcome_.err, HasSubstr("while (k < limit && r * r + m * m < 4.0f) {"));
}

TEST_F(Import, SourcesAreFoundElsewhereAndComparedWithWhatWasCompiled) {
  ASSERT_EQ(shell("mkdir -p src/zoo src/other; echo wrong >src/other/zoo.cu; cp " +
                  shell_words({in_project("tests/data")}) + "/zoo*.cu* src/zoo")
                .status,
            0);
  const Profile profile = import("sass.csv --cubin zoo.cubin --source-dir src");
  EXPECT_EQ(profile.sources.at(0).bytes, read_file("src/zoo/zoo.cu"));
  EXPECT_THAT(outcome_.err, HasSubstr("zoo.cu differs in size, date or text"));

  EXPECT_FALSE(import("both.csv --source-dir src").sources.at(0).changed_since_build);
  ASSERT_EQ(shell("sed -i 1d src/zoo/zoo.cu").status, 0);
  EXPECT_TRUE(import("both.csv --source-dir src").sources.at(0).changed_since_build);
}

TEST_F(Import, RepeatedLaunchesAreSummed) {
  for (const char* csv : {"sass.csv", "both.csv"}) {
    ASSERT_EQ(shell(std::format("cat {0} {0} {0} >thrice.csv", csv)).status, 0);
    const Profile profile = import("thrice.csv");
    EXPECT_EQ(kernel_named(profile, "if_else").launches(), 3U) << csv;
    EXPECT_EQ(KernelCounts(kernel_named(profile, "if_else")).total().working(), 3 * 18496U) << csv;
  }
}

TEST_F(Import, ACsvAsUsersSaveItGivesTheSame) {
  const Profile clean = import("sass.csv");
  for (const char* change : {R"(printf '\357\273\277'; sed 's/$/\r/' sass.csv)",
                             R"(echo '==PROF== Connected to process 1'; echo 'it says "hi", twice'; cat sass.csv)",
                             R"*(sed -E 's/"([0-9]+)([0-9]{3})"/"\1,\2"/g' sass.csv)*",
                             R"*(sed -E 's/"([[:alnum:]_-]+)"/\1/g' sass.csv)*"}) {
    ASSERT_EQ(shell(std::format("({}) >saved.csv", change)).status, 0);
    EXPECT_EQ(import("saved.csv").kernels, clean.kernels) << change;
  }
}

TEST_F(Import, RowsMayComeInAnyOrder) {
  ASSERT_EQ(
      shell("tail -n 186 sass.csv >one.csv; (head -n 2 one.csv; tail -n +3 one.csv | sort -t, -k2) >sorted.csv").status,
      0);
  EXPECT_EQ(import("sorted.csv").kernels, import("one.csv").kernels);
}

TEST_F(Import, AKernelWhoseTableIsGoneIsNamed) {
  const Outcome outcome =
      shell("head -n 106 " + shell_words({recorded("zoo.ncu.csv")}) + " >CUT.CSV; lanescope report CUT.CSV");
  EXPECT_THAT(outcome.out, HasSubstr("No table could be read for early_exit"));
}

TEST_F(Import, CalleesThatThePageLeavesOutAreNamed) {
  ASSERT_EQ(shell("sed -i -E 's/CALL.REL.NOINC 0x[0-9a-f]+/CALL.ABS.NOINC 0x0/' sass.csv").status, 0);
  import("sass.csv");
  EXPECT_THAT(outcome_.err, HasSubstr("calls_a calls separately compiled functions"));
}

TEST_F(Import, AMissingColumnIsNotMeasured) {
  ASSERT_EQ(shell("sed -i 's/Predicated-On Thread Instructions Executed/Other/' sass.csv").status, 0);
  const Profile profile = import("sass.csv");
  EXPECT_EQ(KernelCounts(kernel_named(profile, "predicated")).total().lost(), 0U);
  EXPECT_THAT(shell("lanescope report p.lanescope --kernel predicated").out,
              AllOf(HasSubstr("non-predicated not measured"), HasSubstr("could not be judged")));
}

// A container as Nsight Compute writes it, made here around the zoo's real cubin and source.
std::string report_of_the_zoo() {
  const auto field = [](std::uint32_t tag, const auto& value) {
    std::string bytes;
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(value)>>) {
      protozero::pbf_writer(bytes).add_uint64(tag, value);
    } else {
      protozero::pbf_writer(bytes).add_string(tag, std::string(value));
    }
    return bytes;
  };
  const auto sized = [](const std::string& message) {
    const auto size = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(message.size()));
    return std::string(size.begin(), size.end()) + message;
  };
  const SourceFile& source = zoo().sources.at(0);
  std::string payload = sized(field(1, 7) + field(4, read_file(recorded_cubin())) +
                              field(8, field(1, field(1, source.path) + field(2, *source.bytes))));
  for (const Kernel& kernel : zoo().kernels) {
    const auto size = [&](const Dim3& each) { return field(1, each[0]) + field(2, each[1]) + field(3, each[2]); };
    const Shape& shape = kernel.shapes.at(0).shape;
    payload += sized(field(5, kernel.symbol) + field(10, size(shape.grids.at(0).size)) + field(11, size(*shape.block)) +
                     field(13, field(1, 0) + field(2, field(1, "NVIDIA H200"))) +
                     field(13, field(1, 1) + field(2, field(5, 2500))) + field(15, field(1, 7)));
  }
  const std::string names = field(1, "device__attribute_display_name") + field(1, "gpu__time_duration.sum");
  return std::string("NVR\0", 4) + sized(field(1, 7)) +
         sized(field(1, 1) + field(2, zoo().kernels.size()) + field(4, names) + field(5, payload.size())) + payload;
}

TEST_F(Import, AReportGivesItsCubinAndSourcesWithOneRunOfNcu) {
  write_script("ncu", "echo >>runs; cat sass.csv");
  replace_file("zoo.ncu-rep", report_of_the_zoo());
  expect_refusal("lanescope import zoo.ncu-rep", "LANESCOPE_NCU");
  set_variable("LANESCOPE_NCU", "ncu");
  const Profile profile = import("zoo.ncu-rep");
  expect_same_counts(zoo(), profile);
  EXPECT_EQ(causes_in(profile, true), causes_in(zoo(), true));
  EXPECT_EQ(read_file("runs"), "\n");
  EXPECT_EQ(profile.devices.at(0).name, "NVIDIA H200");
  EXPECT_EQ(profile.sources.at(0).bytes, zoo().sources.at(0).bytes);
  const Shape& shape = kernel_named(profile, "mandelbrot").shapes.at(0).shape;
  EXPECT_EQ(shape.block, (Dim3{16, 16, 1}));
  EXPECT_EQ(shape.counters.at(counter::nanoseconds), 2500U);

  fs::resize_file("zoo.ncu-rep", 1000);
  expect_refusal("lanescope import zoo.ncu-rep", "cut short or damaged");
}

// These small pages are synthetic, and have the faults of real ones.
std::string table_of(const std::string& name, int address, const std::vector<std::string>& sass, int warps) {
  std::string text =
      std::format("\"Kernel Name\",\"{}\"\nAddress,Source,Instructions Executed,Thread Instructions Executed\n", name);
  for (std::size_t i = 0; i < 8; ++i) {
    const int count = i < sass.size() ? warps : 0;
    const std::string end = sass[0] == "???"   ? sass[0]
                            : i == sass.size() ? std::format("BRA `(.L_x_0) {:#x}", address + 16 * i)
                                               : "NOP";
    text += std::format("{:#x},\"{}\",{},{}\n", address + 16 * i, i < sass.size() ? sass[i] : end, count, 32 * count);
  }
  return text;
}

TEST_F(Import, ADeviceFunctionBelongsToItsKernelOnce) {
  const std::string callee =
      table_of("min", 0x1000, {"MOV R5, R5", "MOV R4, R4", "MOV R6, R6", "RET.ABS.NODEC R20 0x0"}, 10);
  const std::string caller = table_of("fill", 0x1080, {"CALL.ABS.NOINC 0x0", "EXIT"}, 10);
  const std::string plain = table_of("plain", 0x3000, {"EXIT"}, 7);
  replace_file("x.csv", callee + caller + callee + callee + plain + callee);
  const Profile profile = import("x.csv");
  ASSERT_EQ(profile.kernels.size(), 2U);
  const Kernel& fill = kernel_named(profile, "fill");
  EXPECT_EQ(KernelCounts(fill).total().warp_instructions(), 60U);
  EXPECT_EQ(fill.code.functions.at(1).symbol, "min");
  EXPECT_EQ(fill.code.sass.at(2), "BRA 0x20");
  EXPECT_TRUE(fill.debug_build);
  EXPECT_EQ(KernelCounts(kernel_named(profile, "plain")).total().warp_instructions(), 7U);
}

TEST_F(Import, ShowsWhatAPageHoldsAndSaysWhatItLacks) {
  std::string without_counts = table_of("second", 0x2000, {"EXIT"}, 0);
  without_counts.replace(without_counts.find("Instructions"), 1, "X");
  replace_file("x.csv", table_of("old", 0x1000, {"???", "???"}, 5) + without_counts);
  const Profile profile = import("x.csv");
  EXPECT_EQ(KernelCounts(kernel_named(profile, "old")).total().warp_instructions(), 10U);
  EXPECT_THAT(outcome_.err, AllOf(HasSubstr("no SASS text"), HasSubstr("The cost of second is not known")));
}

TEST_F(Import, ActiveThreadsAreWorkedOutIfTheyWereNotCounted) {
  ASSERT_EQ(shell(R"(sed 's/"Thread Instructions Executed/"X/' sass.csv >x.csv)").status, 0);
  const Profile profile = import("x.csv");
  EXPECT_THAT(outcome_.err, HasSubstr("active threads were not counted"));
  for (const Kernel& kernel : import("sass.csv").kernels)
    EXPECT_EQ(kernel_named(profile, kernel.symbol).shapes, kernel.shapes) << kernel.symbol;
}

TEST_F(Import, TakesTheTableThatTheWindowOfNsightComputeExports) {
  std::string table =
      "#,Source\n1,int main() {\n#,Label,Address,Source,Instructions Executed,Thread Instructions "
      "Executed\n1,_Z4fillv,,,,\n";
  for (int i = 0; i < 8; ++i)
    table += std::format("{},,00007f6c b3c433{:02x},{}\n", i + 2, 16 * i,
                         i == 0   ? "EXIT,4,100"
                         : i == 1 ? "BRA 0x7f6cb3c43310,,"
                                  : "NOP,,");
  replace_file("x.csv", table);
  EXPECT_EQ(KernelCounts(kernel_named(import("x.csv"), "_Z4fillv")).total().inactive(), 28U);
  expect_refusal("sed -i 's/,Thread Instructions/,X/' x.csv; lanescope import x.csv", "Column Chooser");
}

TEST_F(Import, BadInputIsRefusedWithCauseAndRemedy) {
  expect_refusal("lanescope import missing.csv", "Cannot read missing.csv");
  expect_refusal("echo a,b >x.csv; lanescope import x.csv", "--page source");
  expect_refusal("sed 's/Thread Instructions Executed/X/g' sass.csv >x.csv; lanescope import x.csv",
                 "--section SourceCounters");
  expect_refusal("head -n 9 sass.csv | head -c -30 >x.csv; lanescope import x.csv", "cut short");
  expect_refusal(R"(sed 's/"256"/"2.6E+2"/' sass.csv >x.csv; lanescope import x.csv)", "where a count should");
  expect_refusal("iconv -t UTF-16 sass.csv >x.csv; lanescope import x.csv", "UTF-8");
  expect_refusal("lanescope import sass.csv --cubin both.csv", "not a cubin");
  expect_refusal("sed s/if_else/other/ sass.csv >x.csv; lanescope import x.csv --cubin zoo.cubin",
                 "has no kernel other");
  for (const char* cut : {"head -n -45 sass.csv", "head -n -330 both.csv", "grep -v FFMA sass.csv"}) {
    expect_refusal(cut + std::string(" >x.csv; lanescope import x.csv"), "cut short");
  }
  expect_refusal(R"(tr -d '"' <sass.csv | tr , ';' >x.csv; lanescope import x.csv)", "semicolons");
  expect_refusal("sed s/if_else/uniform/ sass.csv >x.csv; lanescope import x.csv --cubin zoo.cubin",
                 "not the code that was profiled");
}

}  // namespace
}  // namespace lanescope::test
