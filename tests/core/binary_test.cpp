
#include <format>
#include <fstream>

#include "core/analysis/lines.hpp"
#include "core/machine_code/section_lines.hpp"
#include "core/model/symbol_names.hpp"
#include "core/profile/profile_file.hpp"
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

TEST_F(Cubins, EachStoreLeadsToItsLineOfPtx) {
  fake_the_gpu();
  const Spool spool = read_spool(recorded("spool"));
  const Profile profile = decode_profile(encode_profile(recorded_profile(spool, read_binaries(spool))), "p");
  int stores = 0;
  for (const Kernel& kernel : profile.kernels) {
    const Ptx& ptx = kernel.code.ptx;
    EXPECT_THAT(ptx.lines, testing::Contains(HasSubstr(".entry")).Times(1));
    EXPECT_THAT(ptx.lines.at(0), HasSubstr(".entry " + kernel.symbol + "("));
    EXPECT_EQ(ptx.lines.back(), "}");
    for (const std::uint32_t i : all_instructions(kernel)) {
      if (Instruction(kernel.code.sass[i]).opcode() != "STG") continue;
      EXPECT_THAT(ptx.lines.at(ptx.line_of.at(i) - 1), testing::StartsWith("st.global"));
      ++stores;
    }
  }
  EXPECT_GE(stores, 12);
  EXPECT_THAT(kernel_named(profile, "calls_a").code.ptx.lines, testing::Contains(HasSubstr("_Z6helperfi(")));
}

TEST_F(Cubins, ThatAreLinkedHaveAPtxForEachFile) {
  if (!has_nvcc()) GTEST_SKIP() << "This test needs nvcc.";
  replace_file("a.cu", "extern \"C\" __device__ int square(int x) { return x * x; }");
  replace_file("b.cu",
               "extern \"C\" { __device__ int square(int); __global__ void caller(int* p) { *p = square(*p); } }");
  ASSERT_EQ(shell(nvcc() + " -arch=sm_90 -lineinfo -rdc=true -dlink -cubin a.cu b.cu -o linked").status, 0);
  const std::string bytes = read_file("linked");
  const Cubin cubin(bytes);
  const LineTable lines = read_line_table(cubin);
  CodeBuilder builder;
  for (const char* symbol : {"caller", "square"})
    builder.add_section(describe_section(*cubin.find(symbol), lines, [](std::size_t /*file*/) { return 0U; }, builder));
  const Code code = builder.take();
  const std::uint32_t first_of_square = code.functions.at(1).first_instruction;
  EXPECT_THAT(code.ptx.lines.at(0), HasSubstr(".entry caller("));
  EXPECT_THAT(code.ptx.lines.at(code.ptx.line_of.at(first_of_square) - 1), testing::ContainsRegex("square|^mul"));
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
