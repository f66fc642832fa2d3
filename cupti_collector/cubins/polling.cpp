#include "cupti_collector/cubins/polling.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "cupti_collector/spool/records.hpp"

namespace lanescope::collector {
namespace {

// NVIDIA does not document these. They are read off nvdisasm -hex, and a test checks them on each architecture that
// nvcc builds for.
class Encoding {
 public:
  Encoding(const char* bytes, unsigned architecture) : architecture_(architecture) {
    std::memcpy(words_.data(), bytes, sizeof words_);
  }

  [[nodiscard]] bool polls() const { return spins() || is_one_of({atom, atom_float, atomg, atomg_float, membar}); }

  // Whether it can be repeated until another thread has written, without changing what it reads.
  [[nodiscard]] bool spins() const {
    constexpr unsigned zero_register = 0xff;
    constexpr unsigned exchange = 8;
    if (is_one_of({atom_cas, atomg_cas})) return true;
    if (is_one_of({atom, atom_float, atomg, atomg_float}))
      return ((words_[0] >> 32) & 0xff) == zero_register || ((words_[1] >> 23) & 0xf) == exchange;
    if (!is_one_of({ld, ldg})) return false;
    return architecture_ < 80 ? ordering() >= 8 : ordering() != 0 && ordering() != 4;  // neither plain nor constant
  }
  [[nodiscard]] bool is_system_wide() const {
    return !is_one_of({membar}) && ordering() == (architecture_ < 80 ? 11 : 10);
  }
  [[nodiscard]] bool calls() const { return is_one_of({call_absolute, call_relative}); }

  // How many instructions a branch goes back, from the next one. It is not positive for anything else.
  [[nodiscard]] std::int64_t steps_back() const {
    if (!is_one_of({bra})) return 0;
    std::int64_t words = static_cast<std::int64_t>(words_[0] >> 18 | words_[1] << 46) >> 16;
    if (architecture_ >= 90) words = words * 256 + static_cast<std::int64_t>((words_[0] >> 16) & 0xff);
    return -words / 4;
  }

 private:
  enum Opcode : std::uint16_t {
    call_absolute = 0x143,
    call_relative = 0x144,
    bra = 0x147,
    ld = 0x180,
    ldg = 0x181,
    atom = 0x18a,
    atom_cas = 0x18b,
    membar = 0x192,
    atom_float = 0x1a2,
    atomg_float = 0x1a3,
    atomg = 0x1a8,
    atomg_cas = 0x1a9,
  };

  [[nodiscard]] unsigned ordering() const { return (words_[1] >> 13) & 0xf; }
  [[nodiscard]] bool is_one_of(std::initializer_list<Opcode> opcodes) const {
    return std::ranges::find(opcodes, words_[0] & 0x1ff) != opcodes.end();
  }

  std::array<std::uint64_t, 2> words_{};
  unsigned architecture_;
};

}  // namespace

Polling find_polling(std::string_view code, unsigned architecture) {
  constexpr std::int64_t never = INT64_MIN;
  std::int64_t last_poll = never;
  std::int64_t last_spin = never;
  std::int64_t last_call = never;
  bool calls_in_loop = false;
  Polling found;
  for (std::int64_t i = 0; i < std::ssize(code) / instruction_bytes; ++i) {
    const Encoding instruction(&code[i * instruction_bytes], architecture);
    if (instruction.polls()) last_poll = i;
    if (instruction.spins()) last_spin = i;
    if (instruction.polls() && instruction.is_system_wide()) found.system_wide = true;
    if (instruction.calls()) last_call = i;
    if (const std::int64_t steps = instruction.steps_back(); steps > 0) {
      found.in_loop = found.in_loop || last_poll > i - steps;
      found.spins = found.spins || last_spin > i - steps;
      calls_in_loop = calls_in_loop || last_call > i - steps;
    }
  }
  found.anywhere = last_poll != never;
  found.calls = last_call != never;
  found.in_loop = found.in_loop || (calls_in_loop && found.anywhere);
  found.spins = found.spins || (calls_in_loop && last_spin != never);
  return found;
}

}  // namespace lanescope::collector
