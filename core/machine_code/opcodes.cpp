#include "core/machine_code/opcodes.hpp"

#include <array>

namespace lanescope {
namespace {

class OpcodeSet {
 public:
  struct Range {
    constexpr Range(unsigned only) : Range(only, only) {}
    constexpr Range(unsigned from, unsigned to) : first(from), last(to) {}

    unsigned first;
    unsigned last;
  };

  constexpr OpcodeSet(std::initializer_list<Range> ranges) {
    for (const Range& range : ranges) {
      for (unsigned opcode = range.first; opcode <= range.last; ++opcode) members_[opcode] = true;
    }
  }

  [[nodiscard]] bool has(Word word) const { return members_[word[field::opcode]]; }

 private:
  std::array<bool, 1 << field::opcode.width> members_{};
};

// clang-format off
// Left out are the instructions of shaders and system code, those that take an address of code in other ways (JMP, ULEPC,
// RPCMOV), loads and stores of other kinds, USETMAXREG, wgmma, and the tensor memory of sm_100.
constexpr OpcodeSet understood{
    {0x001, 0x00c}, {0x00f, 0x017}, {0x019, 0x02b}, {0x02d, 0x040}, {0x043, 0x04b}, {0x076, 0x077}, {0x07a, 0x07d}, 0x07f,  // arithmetic
    {0x04d, 0x056}, {0x059, 0x05c}, 0x05e, {0x082, 0x087}, 0x08c, {0x090, 0x092}, {0x096, 0x097}, {0x099, 0x09f},          // uniform
    {0x0a4, 0x0a6}, {0x0b8, 0x0bf}, {0x0ca, 0x0cc},
    {0x100, 0x102}, {0x104, 0x109}, {0x110, 0x113}, {0x118, 0x11d}, {0x13f, 0x140},  // conversions, barriers and caches
    {0x141, 0x149}, {0x14d, 0x14e}, 0x150, {0x155, 0x158}, {0x15c, 0x15d},           // control
    {0x160, 0x171}, {0x180, 0x1a3}, {0x1a6, 0x1ac}, {0x1ae, 0x1be},                  // textures and memory
    {0x1c2, 0x1c7}};                                                                 // across the warp

constexpr OpcodeSet uniform{
    {0x04c, 0x05e}, {0x082, 0x085}, {0x087, 0x0bf}, 0x0cb, 0x1ac, 0x1b2, {0x1b4, 0x1bc}, 0x1c3, {0x1c7, 0x1ee}};
constexpr OpcodeSet uniform_from_sm_120{{0x049, 0x04a}};

constexpr OpcodeSet with_one_predicate_result{
    0x006, 0x009, {0x011, 0x012}, {0x014, 0x015}, {0x024, 0x025}, 0x027, 0x02f, 0x035, 0x040, 0x086, {0x091, 0x092},
    {0x0a5, 0x0a6}, {0x0bc, 0x0bd}, 0x0ca, 0x100, 0x102, 0x11c, {0x160, 0x174}, {0x180, 0x181}, 0x184, {0x189, 0x18b}, 0x18d,
    {0x193, 0x19a}, {0x1a1, 0x1a3}, {0x1a7, 0x1aa}, 0x1b3, 0x1c2};
constexpr OpcodeSet with_two_predicate_results{
    {0x00b, 0x00d}, 0x00f, 0x010, 0x017, {0x01c, 0x01f}, 0x02a, 0x034, {0x046, 0x048}, 0x04a, 0x053, 0x085, 0x08c, 0x090,
    0x097, {0x09c, 0x09f}};
// clang-format on

}  // namespace

bool is_understood(Word word, unsigned architecture) {
  constexpr unsigned move_of_a_pair = 0x154;  // the opcode of RPCMOV before
  return understood.has(word) || (architecture >= 120 && word[field::opcode] == move_of_a_pair);
}

bool has_uniform_guard(Word word, unsigned architecture) {
  return uniform.has(word) || (architecture >= 120 && uniform_from_sm_120.has(word));
}

unsigned predicates_written_by(Word word) {
  constexpr unsigned all = (1U << true_predicate) - 1;
  if (is_one_of(word, {Op::r2p, Op::ur2up})) return all;
  const unsigned first = 1U << word[field::predicate_result];
  if (with_two_predicate_results.has(word)) return all & (first | 1U << word[field::second_predicate_result]);
  return with_one_predicate_result.has(word) ? all & first : 0;
}

}  // namespace lanescope
