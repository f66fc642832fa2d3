
#include <format>
#include <fstream>

#include "core/analysis/lines.hpp"
#include "core/model/symbol_names.hpp"
#include "core/record/recorded_profile.hpp"
#include "core/sass/instruction.hpp"
#include "core/sass/listing.hpp"
#include "core/sass/operands.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tests/support/workspace.hpp"

namespace lanescope::test {
namespace {

using Cubins = Workspace;

// nvdisasm -gi prints an instruction's chain above it, innermost first, whenever its line changes.
TEST_F(Cubins, LinesAndInlineChainsAgreeWithNvdisasm) {
  fake_the_gpu();
  const Spool spool = read_spool(recorded("spool"));
  const Profile profile = recorded_profile(spool, read_binaries(spool));
  const std::string listing = read_file(recorded("zoo.nvdisasm.txt"));

  const Kernel* kernel = nullptr;
  std::uint32_t instruction = 0;
  std::vector<std::string> expected;
  int inlined = 0;
  for (std::string_view line : split(listing, '\n')) {
    line = trimmed(line);
    if (line.starts_with(".text.")) {
      const auto found = std::ranges::find(profile.kernels, line.substr(6, line.size() - 7), &Kernel::symbol);
      kernel = found == profile.kernels.end() ? nullptr : &*found;
      instruction = 0;
    } else if (kernel != nullptr && line.starts_with("//## File ")) {
      expected.emplace_back(line.substr(0, line.find(" inlined at")).substr(5));
    } else if (kernel != nullptr && line.starts_with("/*")) {
      std::vector<std::string> actual;
      for (const Place& place : chain_of(kernel->code, instruction++)) {
        actual.push_back(std::format("File \"{}\", line {}", profile.sources[place.file].path, place.line));
      }
      EXPECT_TRUE(expected.empty() || actual == expected) << kernel->symbol << ' ' << line;
      inlined += static_cast<int>(expected.size() > 1);
      expected.clear();
    }
  }
  EXPECT_GE(inlined, 5);
}

TEST_F(Cubins, InlinedFunctionsAreNamed) {
  const Code& code = kernel_named(zoo(), "inlined").code;
  const auto step = std::ranges::find(code.locations, 3U, &Location::line);
  ASSERT_NE(step, code.locations.end());
  EXPECT_EQ(demangled(step->function), "collatz_step(int)");
  EXPECT_EQ(demangled(code.locations.at(step->inlined_at).function), "collatz_length(int)");
}

TEST_F(Cubins, TheCompilersOwnRoutinesHaveNoLine) {
  const Code& code = kernel_named(zoo(), "mandelbrot").code;
  ASSERT_THAT(code.functions.back().symbol, HasSubstr("div_rn"));
  EXPECT_EQ(code.location[code.functions.back().first_instruction], no_location);
}

// xxHash publishes this hash of no bytes.
TEST_F(Cubins, AreKnownByXxh3OfAllTheirBytes) {
  EXPECT_EQ(cubin_id(""), 0x2D06800538D394C2U >> 11);
  std::string cubin = read_file(recorded_cubin());
  const CubinId before = cubin_id(cubin);
  cubin[cubin.size() / 2] ^= 1;
  EXPECT_NE(cubin_id(cubin), before);
}

TEST_F(Cubins, ADamagedLineTableGivesAnErrorOrATableButNoCrash) {
  const std::string cubin = read_file(recorded_cubin());
  const ElfFile whole(cubin);
  const std::string_view table = whole.section(".debug_line");
  int refused = 0;
  for (std::size_t at = 0; at < table.size(); at += 5) {
    std::string damaged = cubin;
    damaged[cubin.find(table) + at] ^= '\xf5';
    try {
      read_line_table(Cubin(damaged));
    } catch (const std::exception&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Sass, JumpTargetsBecomeOffsets) {
  const Listing listing = parse_listing(R"(
	.section	.text.k,"ax",@progbits
.L_x_1:
        /*0000*/              @!P0 BRA `(.L_x_10) ;
        /*0010*/                   BRX R2 -0x20        (*"BRANCH_TARGETS .L_x_1,.L_x_10"*);
.L_x_10:
        /*0020*/                   CALL.REL.NOINC `($k$_Z1fv) ;
	.section	.nv.constant0.k,"a",@progbits
        /*0000*/ 	.byte	0x00
)");
  ASSERT_EQ(listing.size(), 1U);
  EXPECT_THAT(listing.at("k"),
              ElementsAre("@!P0 BRA 0x20", "BRX R2 -0x20 (targets 0x0,0x20)", "CALL.REL.NOINC $k$_Z1fv"));
}

TEST(Sass, ConditionsAndResultsNeedNotLookLikeOthers) {
  EXPECT_TRUE(Instruction("BRA.DIV 0x150").is_conditional() && Instruction("BRA.CONV 0x150").is_conditional());
  EXPECT_FALSE(Instruction("BRA 0x150").is_conditional());
  const auto writes = [](const char* sass, const char* name) { return Operands(sass).writes(*register_named(name)); };
  EXPECT_TRUE(writes("VOTE.ANY P0, P1", "P0") && writes("VOTE.ANY R2, P1, P0", "P1"));
  EXPECT_FALSE(writes("VOTE.ANY P0, P1", "P1") || writes("BAR.RED.POPC 0x0, P1", "P1"));
}

TEST(Sass, OnlyControlFlowCountsAsAJump) {
  for (const char* jump : {"@P0 EXIT", "@!P1 BRA 0x10", "BRA.U !UP0, 0x10", "@P0 RET.REL.NODEC R4 k"})
    EXPECT_TRUE(Instruction(jump).is_harmless_to_skip());
  for (const char* other : {"@P0 STG.E [R2], R0", "BREV R0, R1", "", "@"})
    EXPECT_FALSE(Instruction(other).is_harmless_to_skip());
}

TEST(SymbolNames, AreShortenedForLists) {
  EXPECT_EQ(short_name("f"), "f");
  EXPECT_EQ(short_name("_Z4axpyfPf"), "axpy");
  EXPECT_EQ(short_name("_Z4scanIjLi4EEvPT_"), "scan<unsigned int, 4>");
  EXPECT_EQ(short_name("_ZN12_GLOBAL__N_14fillEPi"), "fill");
  EXPECT_EQ(short_name("$calls_a$_Z6helperfi"), "helper");
  EXPECT_EQ(short_name("_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_15CUDAFunctor_addIfEEEEviT0_"),
            "vectorized_elementwise_kernel<4, CUDAFunctor_add<float> >");
  EXPECT_EQ(short_name("_ZN14a_long_library13and_namespace5applyIZ8simulateifEUliE0_EEvT_"),
            "apply<simulate::{lambda#2}>");
  EXPECT_THAT(short_name("_Z3mapIyyyyyyyyEvv"), testing::SizeIs(testing::Lt(100U)));
  EXPECT_NE(short_name("_Z3mapIyyyyyyyyEvv"), short_name("_Z3mapIyyyyyyyiEvv"));
}

}  // namespace
}  // namespace lanescope::test
