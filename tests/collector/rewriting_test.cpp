// What the collector reads in machine code and writes into it, against nvdisasm, on each architecture.
#include <format>
#include <ranges>
#include <regex>

#include "core/machine_code/opcodes.hpp"
#include "core/sass/instruction.hpp"
#include "core/sass/opcodes.hpp"
#include "core/sass/operands.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "cupti_collector/rewriting/kernel_copy.hpp"
#include "cupti_collector/rewriting/refusal.hpp"
#include "tests/support/compiled_code.hpp"
#include "tests/support/random_kernels.hpp"

namespace lanescope::test {
namespace {

using collector::Access;
using Sass = std::vector<std::string>;

constexpr std::uint64_t address_of_variables = 0x7f12'3456'7800;

collector::KernelCopy copy_of(const Cubin& cubin, std::string_view symbol) {
  return collector::copy_kernel(cubin, symbol, [](const std::string& /*name*/) { return address_of_variables; });
}

// "R4+UR6+16", of the operand in brackets that is an address.
std::string address_in(std::string operand) {
  static const std::regex width(R"(\.(64|U32)|RZ\+?|\+?URZ)");
  static const std::regex offset(R"(-?0x\w+)");
  operand = std::regex_replace(operand, width, "");
  std::smatch number;
  if (!std::regex_search(operand, number, offset)) return operand;
  return number.prefix().str() + std::to_string(static_cast<std::int32_t>(std::stoll(number.str(), nullptr, 16)));
}

std::string address_of(const Access& access) {
  std::vector<std::string> parts;
  if (access.address != zero_register)
    parts.push_back(std::format("R{}{}", access.address, access.scale == 1 ? "" : std::format(".X{}", access.scale)));
  if (access.uniform) parts.push_back(std::format("UR{}", *access.uniform));
  if (access.offset != 0) parts.push_back(std::to_string(access.offset));
  return join(parts, "+");
}

unsigned bytes_in(std::string_view sass) {
  const std::string_view opcode = split(sass, ' ')[sass.starts_with('@') ? 1 : 0];
  for (const auto& [size, bytes] : {std::pair(".128", 16U),
                                    {"SM.16", 16},
                                    {".64", 8},
                                    {".S64", 8},
                                    {".F64", 8},
                                    {".U16", 2},
                                    {".S16", 2},
                                    {".U8", 1},
                                    {".S8", 1}}) {
    if (opcode.contains(size)) return bytes;
  }
  return 4;
}

void expect_accesses(const std::string& sass, const std::vector<Access>& accesses) {
  static const std::regex is_access(R"((LD|ST|ATOM|RED)(G|S|L|SM|GSTS)?)");
  static const std::regex operand(R"([ \]]\[([^\]]*)\])");
  std::vector<std::string> expected;
  if (std::regex_match(std::string(Instruction(sass).opcode()), is_access)) {
    for (std::sregex_iterator each(sass.begin(), sass.end(), operand), end; each != end; ++each)
      expected.insert(expected.begin(), address_in((*each)[1]));
  }
  std::vector<std::string> found;
  for (const Access& access : accesses) {
    found.push_back(address_of(access));
    EXPECT_EQ(access.bytes, bytes_in(sass)) << sass;
    EXPECT_TRUE(access.is_wide || !sass.contains(std::format("R{}.64", access.address)) || access.uniform) << sass;
  }
  EXPECT_EQ(found, expected) << sass;
}

void expect_read_rightly(const Sass& listing, std::span<const Word> code, unsigned number) {
  const Architecture architecture = architecture_of(number);
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const std::string& sass = listing.at(i);
    const Instruction instruction(sass);
    EXPECT_NE(describe_opcode(instruction.opcode()), "") << sass;
    if (sass.starts_with('@')) {
      EXPECT_EQ(has_uniform_guard(code[i], number), sass.substr(0, 4).contains("UP")) << sass;
    }
    for (int predicate = 0; predicate < Instruction::predicates; ++predicate) {
      const bool is_written = Operands(sass).writes({Register::File::predicate, static_cast<std::uint8_t>(predicate)});
      EXPECT_TRUE(!is_written || (predicates_written_by(code[i]) >> predicate & 1) != 0) << sass;
    }
    if (const auto target = collector::target_of(code, i, architecture); target && instruction.opcode() != "CALL") {
      EXPECT_THAT(sass, testing::EndsWith(std::format("{:#x}", *target * instruction_bytes)));
    }
    expect_accesses(sass, collector::accesses_of(code[i], architecture));
  }
}

// Without what depends on where it stands.
std::string without_place(const std::string& sass) {
  const Instruction instruction(sass);
  const bool has_place = instruction.flow() != Instruction::Flow::onward || instruction.opcode() == "BSSY" ||
                         sass.contains("LEPC") || sass.contains("COLLECTIVE");
  return has_place ? sass.substr(0, sass.find(' ', sass.find(' ') * (sass.starts_with('@') ? 1 : 0) + 1))
                   : std::regex_replace(sass, std::regex(R"(\.reuse)"), "");
}

// Whether it is one of the probes' instructions, and writes no register of the kernel.
bool is_probe(const std::string& sass, unsigned first_register) {
  static const std::regex writes(
      R"((?:@!?P\d )?(?:MOV|LDC|S2R|CS2R\.32|IMAD(?:\.[A-Z0-9]+)*|IADD3|SHF\.R\.U32\.HI|LOP3\.LUT|POPC|FLO\.U32|SEL|VOTE\.ANY|MATCH\.ANY|LDG\.E\.STRONG\.GPU|SHFL\.IDX PT,|ATOMG\.E\.ADD\.STRONG\.GPU PT,) R(\d+),[^?]*)");
  static const std::regex others(
      R"((@!?P\d )?(NOP|BRA 0x\w+|(ISETP\.\w\w\.U32\.AND|VOTE\.(ALL|ANY|EQ)|LOP3\.LUT|PLOP3\.LUT|QSPC\.E\.[SL]) P\d,[^?]*|(REDG?\.E\.ADD\.64|STG\.E)\.STRONG\.GPU \[R\d+(\+\S+)?\], R\d+))");
  std::smatch written;
  if (std::regex_match(sass, written, writes))
    return std::stoul(written[1]) >= first_register || sass.contains("IMAD.WIDE");
  return std::regex_match(sass, others);
}

std::uint32_t target_in(const std::string& branch) { return Instruction(branch).targets().at(0) / instruction_bytes; }

// Where the jump in an instruction's old place leads. The probes of a BSYNC may stand aside, and jump back.
std::uint32_t start_of(std::uint32_t instruction, const Sass& original, const Sass& copy) {
  std::uint32_t at = target_in(copy[instruction]);
  if (!original[instruction].starts_with("BSYNC")) return at;
  while (!copy[at].starts_with("BSYNC") && !copy[at].starts_with("BRA")) ++at;
  return copy[at].starts_with("BRA") ? target_in(copy[at]) : target_in(copy[instruction]);
}

// On a GPU, the results of recursive kernels change if a branch that splits the warp leads to a probe instead.
void expect_no_probe_before_bsync(const Sass& original, std::uint32_t i, const Sass& copy, std::uint32_t place) {
  if (!original[i].starts_with("@") || original[i].contains("BRA.")) return;
  EXPECT_EQ(copy[target_in(copy[place])].starts_with("BSYNC"), original[target_in(original[i])].starts_with("BSYNC"));
  EXPECT_EQ(copy[place + 1].starts_with("BSYNC"), original[i + 1].starts_with("BSYNC"));
}

// The jump in each instruction's old place leads through probes to that instruction, and its branches lead to where the
// jumps in their old targets do.
void expect_same_program(const Sass& original, const Sass& copy, unsigned first_register, bool keeps_order) {
  for (std::uint32_t i = 0; original.at(i) != std::format("BRA {:#x}", i * instruction_bytes); ++i) {
    if (original[i] == "NOP") continue;
    const Instruction instruction(original[i]);
    const std::uint32_t end = start_of(i + 1, original, copy);
    std::vector<std::string> kept;
    for (std::uint32_t at = start_of(i, original, copy); at < end; ++at) {
      const bool is_own_branch = instruction.opcode() == "BRA" && Instruction(copy[at]).opcode() == "BRA";
      if (is_own_branch && keeps_order) expect_no_probe_before_bsync(original, i, copy, at);
      if (is_own_branch || !is_probe(copy[at], first_register) || without_place(copy[at]) == without_place(original[i]))
        kept.push_back(copy[at]);
    }
    ASSERT_THAT(kept, ElementsAre(testing::ResultOf(without_place, without_place(original[i])))) << original[i];
    if (instruction.opcode() == "BRA" && target_in(original[i]) > 0) {
      const std::uint32_t target = target_in(original[i]);
      const bool goes_straight_there = keeps_order && copy[target_in(kept[0])] == original[target] &&
                                       target_in(kept[0]) >= start_of(target, original, copy) &&
                                       target_in(kept[0]) < start_of(target + 1, original, copy);
      EXPECT_TRUE(goes_straight_there || target_in(kept[0]) == target_in(copy[target])) << original[i];
    } else if (instruction.opcode() == "RET") {
      EXPECT_EQ(kept[0], original[i]);  // it names the kernel's start
    }
  }
}

class Rewriting : public CompiledCode {};

TEST_P(Rewriting, KeepsEachInstructionAndAddsOnlyProbes) {
  const std::string bytes =
      compiled(read_file(in_project("tests/data/instructions.cu")) + random_program(GetParam(), 4));
  const Cubin cubin(bytes);
  const Listing originals = disassembled("original.cubin");
  for (const auto& [symbol, section] : cubin.sections()) {
    SCOPED_TRACE(symbol);
    const Sass& original = originals.at(std::string(symbol));
    expect_read_rightly(original, words_in(section.code), GetParam());

    const collector::KernelCopy copy = copy_of(cubin, symbol);
    if (symbol.contains("parameter")) continue;
    replace_file("copy.cubin", copy.cubin);
    const Sass rewritten = disassembled("copy.cubin").at(std::string(symbol));
    const std::vector<collector::Attribute> attributes = collector::attributes_in(cubin.elf().section(".nv.info"));
    const unsigned first_register = collector::KernelAttributes({}, attributes, section.symbol_index).registers() - 2;
    expect_same_program(original, rewritten, first_register, shares_barriers(words_in(section.code)));
    for (const std::string& sass : rewritten) ASSERT_THAT(sass, Not(testing::ContainsRegex(R"(INVALID|\?\?\?)")));
  }
}

INSTANTIATE_TEST_SUITE_P(OnEachArchitecture, Rewriting, testing::Values(75, 80, 86, 89, 90, 100, 120),
                         testing::PrintToStringParamName());

class Copying : public Rewriting {};

TEST_P(Copying, SharesVariablesAndRefusesWhatItDoesNotKnow) {
  const std::string source = R"(
      __device__ int variable[1 << 24];
      __constant__ int first[4], second[4];
      __device__ __noinline__ int callee(int n) { return n * variable[n]; }
      extern "C" __global__ void plain(char, int* out) { *out = variable[*out]; }
      extern "C" __global__ void with_constants(int* out) { *out = second[*out]; }
      extern "C" __global__ void caller(int* out) { *out = callee(*out); })";
  std::string bytes = compiled(source);
  const collector::KernelCopy plain = copy_of(Cubin(bytes), "plain");
  const Cubin copy(plain.cubin);
  EXPECT_EQ(copy.sections().size(), 1U);
  EXPECT_FALSE(copy.elf().find_section(".nv.global") || plain.constants);
  EXPECT_EQ(copy.elf().section(".nv.constant4"),
            std::string_view(reinterpret_cast<const char*>(&address_of_variables), 8));
  EXPECT_THAT(plain.parameter_offsets, ElementsAre(0, 8));
  EXPECT_EQ(copy_of(Cubin(bytes), "with_constants").constants.value().bytes, 32U);

  const auto is_refused_as = [](const char* cause) { return ThrowsMessage<collector::Refusal>(HasSubstr(cause)); };
  const auto finds_nothing = [](const std::string& /*name*/) { return std::nullopt; };
  EXPECT_THAT([&] { collector::copy_kernel(Cubin(bytes), "plain", finds_nothing); }, is_refused_as("variable"));
  const std::size_t code = Cubin(bytes).find("plain")->code.data() - bytes.data();
  bytes.replace(code, 2, "\xff\x7f");
  EXPECT_THAT([&] { copy_of(Cubin(bytes), "plain"); }, is_refused_as("instruction that is not known (0x1ff)"));
  bytes.replace(code, 2, "\xf0\x79");  // HGMMA
  EXPECT_THAT([&] { copy_of(Cubin(bytes), "plain"); }, is_refused_as("wgmma"));
  bytes = compiled(source, "-G");
  EXPECT_THAT([&] { copy_of(Cubin(bytes), "caller"); }, is_refused_as("separately compiled"));
}

INSTANTIATE_TEST_SUITE_P(OnHopper, Copying, testing::Values(90), testing::PrintToStringParamName());

}  // namespace
}  // namespace lanescope::test
