#include "core/machine_code/polling.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>

#include "core/model/profile.hpp"

namespace lanescope {
namespace {

constexpr std::int64_t max_steps_read_again = 2048;  // keeps the time linear

// NVIDIA does not document these. They are read off nvdisasm -hex, and a test checks them on each architecture that
// nvcc builds for.
class Encoding {
 public:
  Encoding(const char* bytes, unsigned architecture) : architecture_(architecture) {
    std::memcpy(words_.data(), bytes, sizeof words_);
  }

  // With `is_called`, an atomic's operand may be a 0 from the caller: -G makes a function of each atomic.
  [[nodiscard]] Poll poll(bool is_called) const {
    constexpr unsigned zero_register = 0xff;
    constexpr unsigned exchange = 8;
    if (is_one_of({membar})) return Poll::weak;
    if (is_one_of({atom_cas, atomg_cas})) return Poll::spin;
    if (is_one_of({atom, atom_float, atomg, atomg_float})) {
      const bool repeats = ((words_[0] >> 32) & 0xff) == zero_register || ((words_[1] >> 23) & 0xf) == exchange;
      return repeats || is_called ? Poll::spin : Poll::weak;
    }
    const bool is_plain_or_constant = architecture_ < 80 ? ordering() < 8 : ordering() == 0 || ordering() == 4;
    const bool stays_in_its_sm = architecture_ < 80 ? ordering() == 8 : ordering() == 5;  // as __ldca does
    return is_one_of({ld, ldg}) && !is_plain_or_constant && !stays_in_its_sm ? Poll::spin : Poll::none;
  }
  // Of a load that is coherent only within the GPU: an atomic one, but also __ldcg and any load under -dlcm=cg.
  [[nodiscard]] std::optional<unsigned> coherent_load_address() const {
    if (!is_one_of({ld, ldg}) || ordering() != (architecture_ < 80 ? 10 : 7)) return std::nullopt;
    return (words_[0] >> 24) & 0xff;
  }
  // The register that it writes, if it is one of the instructions that step through an array.
  [[nodiscard]] std::optional<unsigned> stepped_register() const {
    return is_one_of({iadd3, lea, imad_wide, iadd}) ? std::optional<unsigned>((words_[0] >> 16) & 0xff) : std::nullopt;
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
    iadd3 = 0x010,
    lea = 0x011,
    imad_wide = 0x025,
    iadd = 0x035,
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

// A wait reads the same address again and again. A loop whose coherent loads all move on is most likely reading data.
bool only_reads_through_data(std::string_view loop, bool is_called, unsigned architecture) {
  std::bitset<256> addresses;
  std::bitset<256> stepped;
  for (std::size_t at = 0; at < loop.size(); at += instruction_bytes) {
    const Encoding instruction(&loop[at], architecture);
    const std::optional<unsigned> address = instruction.coherent_load_address();
    if (!address && instruction.poll(is_called) == Poll::spin) return false;
    if (address) addresses.set(*address);
    if (const std::optional<unsigned> written = instruction.stepped_register()) stepped.set(*written);
  }
  return (addresses & ~stepped).none();
}

}  // namespace

ScannedFunction scan_function(std::string_view code, bool is_kernel, unsigned architecture) {
  std::int64_t last_weak = INT64_MIN;
  std::int64_t last_spin = INT64_MIN;
  const auto poll_after = [&](std::int64_t offset) {
    if (last_spin > offset) return Poll::spin;
    return last_weak > offset ? Poll::weak : Poll::none;
  };
  ScannedFunction found{is_kernel};
  for (std::int64_t at = 0; at + instruction_bytes <= std::ssize(code); at += instruction_bytes) {
    const Encoding instruction(&code[at], architecture);
    if (const Poll poll = instruction.poll(!is_kernel); poll != Poll::none) {
      (poll == Poll::spin ? last_spin : last_weak) = at;
      if (instruction.is_system_wide()) found.polling.system_wide = true;
    } else if (instruction.calls()) {
      found.calls.push_back({at});
    } else if (const std::int64_t steps = instruction.steps_back(); steps > 0) {
      const std::int64_t before_loop = at - steps * instruction_bytes;
      const std::int64_t start = std::max<std::int64_t>(0, before_loop + instruction_bytes);
      Poll in_loop = poll_after(before_loop);
      if (in_loop > found.polling.in_loop && in_loop == Poll::spin && steps <= max_steps_read_again &&
          only_reads_through_data(code.substr(start, at - start), !is_kernel, architecture))
        in_loop = Poll::weak;
      found.polling.in_loop = std::max(found.polling.in_loop, in_loop);
      auto call = std::ranges::upper_bound(found.calls, before_loop, {}, &Call::offset);
      for (; call != found.calls.end(); ++call) call->in_loop = true;
    }
  }
  found.polling.anywhere = poll_after(-1);
  return found;
}

}  // namespace lanescope
