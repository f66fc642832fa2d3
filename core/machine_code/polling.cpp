#include "core/machine_code/polling.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>

#include "core/model/profile.hpp"

namespace lanescope {
namespace {

constexpr std::int64_t max_steps_read_again = 2048;  // keeps the time linear
constexpr std::int64_t max_steps_of_plain_wait = 32;

using Registers = std::bitset<256>;

// NVIDIA does not document these. They are read off nvdisasm -hex, and a test checks them on each architecture that
// nvcc builds for.
class Encoding {
 public:
  static constexpr unsigned zero_register = 0xff;

  Encoding(const char* bytes, unsigned architecture) : architecture_(architecture) {
    std::memcpy(words_.data(), bytes, sizeof words_);
  }

  // With `is_called`, an atomic's operand may be a 0 from the caller: -G makes a function of each atomic.
  [[nodiscard]] Poll poll(bool is_called) const {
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
  // The registers that hold the address of a global or generic load, the uniform one included.
  [[nodiscard]] Registers load_address() const {
    if (!is_one_of({ld, ldg})) return {};
    Registers address = Registers().set((words_[0] >> 24) & 0xff);
    if (((words_[1] >> 27) & 1) != 0) address.set((words_[0] >> 32) & 0x3f);
    return address;
  }
  // It may have too many: uniform registers count as the others of their number, and not all instructions write one.
  [[nodiscard]] Registers written() const {
    constexpr std::array registers_by_size{0b1U, 0b1U, 0b1U, 0b1U, 0b1U, 0b11U, 0b1111U, 0b1111U};
    if (is_one_of({bra, isetp, nanosleep, yield, nop})) return {};
    const unsigned width = is_one_of({ld, ldg, lds, ldl}) ? registers_by_size.at((words_[1] >> 9) & 7) : 1;
    return Registers(width) << ((words_[0] >> 16) & 0xff);
  }
  [[nodiscard]] bool may_store() const { return calls() || is_one_of({st, stg, red, red_float, atom, atomg}); }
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
    isetp = 0x00c,
    iadd3 = 0x010,
    lea = 0x011,
    imad_wide = 0x025,
    iadd = 0x035,
    nop = 0x118,
    call_absolute = 0x143,
    call_relative = 0x144,
    yield = 0x146,
    bra = 0x147,
    nanosleep = 0x15d,
    ld = 0x180,
    ldg = 0x181,
    ldl = 0x183,
    lds = 0x184,
    st = 0x185,
    stg = 0x186,
    atom = 0x18a,
    atom_cas = 0x18b,
    red = 0x18e,
    membar = 0x192,
    atom_float = 0x1a2,
    atomg_float = 0x1a3,
    red_float = 0x1a6,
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
  Registers addresses;
  Registers stepped;
  for (std::size_t at = 0; at < loop.size(); at += instruction_bytes) {
    const Encoding instruction(&loop[at], architecture);
    const std::optional<unsigned> address = instruction.coherent_load_address();
    if (!address && instruction.poll(is_called) == Poll::spin) return false;
    if (address) addresses.set(*address);
    if (const std::optional<unsigned> written = instruction.stepped_register()) stepped.set(*written);
  }
  return (addresses & ~stepped).none();
}

// The compiler moves a load out of a loop that changes neither its address nor any memory, unless it was told not to.
bool only_reads_again(std::string_view loop, unsigned architecture) {
  Registers addresses;
  Registers written;
  for (std::size_t at = 0; at < loop.size(); at += instruction_bytes) {
    const Encoding instruction(&loop[at], architecture);
    if (instruction.may_store()) return false;
    addresses |= instruction.load_address();
    written |= instruction.written();
  }
  return addresses.any() && (addresses & written).reset(Encoding::zero_register).none();
}

// `strongest` is that of its instructions.
Poll poll_of_loop(std::string_view loop, Poll strongest, bool is_called, unsigned architecture) {
  const auto steps = std::ssize(loop) / instruction_bytes;
  if (strongest == Poll::none && steps <= max_steps_of_plain_wait && only_reads_again(loop, architecture))
    return Poll::weak;
  if (strongest == Poll::spin && steps <= max_steps_read_again &&
      only_reads_through_data(loop, is_called, architecture))
    return Poll::weak;
  return strongest;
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
      if (found.polling.in_loop != Poll::spin) {
        found.polling.in_loop =
            std::max(found.polling.in_loop,
                     poll_of_loop(code.substr(start, at - start), poll_after(before_loop), !is_kernel, architecture));
      }
      auto call = std::ranges::upper_bound(found.calls, before_loop, {}, &Call::offset);
      for (; call != found.calls.end(); ++call) call->in_loop = true;
    }
  }
  found.polling.anywhere = poll_after(-1);
  return found;
}

}  // namespace lanescope
