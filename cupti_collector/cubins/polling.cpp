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

  [[nodiscard]] bool polls() const {
    if (is_one_of({atom, atom_cas, atomg, atomg_cas, membar})) return true;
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
  std::int64_t last_call = never;
  bool polls_in_loop = false;
  bool calls_in_loop = false;
  bool system_wide = false;
  for (std::int64_t i = 0; i < std::ssize(code) / instruction_bytes; ++i) {
    const Encoding instruction(&code[i * instruction_bytes], architecture);
    if (instruction.polls()) last_poll = i;
    if (instruction.polls() && instruction.is_system_wide()) system_wide = true;
    if (instruction.calls()) last_call = i;
    if (const std::int64_t steps = instruction.steps_back(); steps > 0) {
      polls_in_loop = polls_in_loop || last_poll > i - steps;
      calls_in_loop = calls_in_loop || last_call > i - steps;
    }
  }
  return {last_poll != never, polls_in_loop || (calls_in_loop && last_poll != never), system_wide};
}

}  // namespace lanescope::collector
