#include "core/machine_code/polling.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "core/machine_code/architecture.hpp"
#include "core/machine_code/opcodes.hpp"
#include "core/model/profile.hpp"

namespace lanescope {
namespace {

constexpr std::int64_t max_steps_read_again = 2048;  // keeps the time linear
constexpr std::int64_t max_steps_of_plain_wait = 32;

using Registers = std::bitset<256>;

// What an instruction has to do with waiting.
class Encoding {
 public:
  Encoding(const char* bytes, const Architecture& architecture) : word_(word_at(bytes)), architecture_(architecture) {}

  // With `is_called`, an atomic's operand may be a 0 from the caller: -G makes a function of each atomic.
  [[nodiscard]] Poll poll(bool is_called) const {
    constexpr unsigned exchange = 8;
    if (is({membar})) return Poll::weak;
    if (is({atom_cas, atomg_cas})) return Poll::spin;
    if (is({atom, atom_float, atomg, atomg_float})) {
      const bool repeats = word_[field::b] == zero_register || word_[{87, 4}] == exchange;
      return repeats || is_called ? Poll::spin : Poll::weak;
    }
    const bool is_plain_or_constant = is_before_ampere() ? ordering() < 8 : ordering() == 0 || ordering() == 4;
    const bool stays_in_its_sm = ordering() == (is_before_ampere() ? 8 : 5);  // as __ldca does
    return is({ld, ldg}) && !is_plain_or_constant && !stays_in_its_sm ? Poll::spin : Poll::none;
  }
  // Of a load that is coherent only within the GPU: an atomic one, but also __ldcg and any load under -dlcm=cg.
  [[nodiscard]] std::optional<unsigned> coherent_load_address() const {
    if (!is({ld, ldg}) || ordering() != architecture_.coherent_in_gpu) return std::nullopt;
    return word_[field::a];
  }
  // The register that it writes, if it is one of the instructions that step through an array.
  [[nodiscard]] std::optional<unsigned> stepped_register() const {
    return is({iadd3, lea, imad_wide, iadd}) ? std::optional<unsigned>(word_[field::result]) : std::nullopt;
  }
  // The registers that hold the address of a global or generic load, the uniform one included.
  [[nodiscard]] Registers load_address() const {
    if (!is({ld, ldg})) return {};
    Registers address = Registers().set(word_[field::a]);
    if (word_[field::has_uniform_operand] != 0) address.set(word_[{field::b.first, architecture_.uniform_bits}]);
    return address;
  }
  // It may have too many: uniform registers count as the others of their number, and not all instructions write one.
  [[nodiscard]] Registers written() const {
    constexpr std::array registers_by_size{0b1U, 0b1U, 0b1U, 0b1U, 0b1U, 0b11U, 0b1111U, 0b1111U};
    if (is({bra, isetp, nanosleep, yield, nop})) return {};
    const unsigned width = is({ld, ldg, lds, ldl}) ? registers_by_size.at(word_[field::access_size]) : 1;
    return Registers(width) << word_[field::result];
  }
  [[nodiscard]] bool may_store() const { return calls() || is({st, stg, red, red_float, atom, atomg}); }
  [[nodiscard]] bool is_system_wide() const { return !is({membar}) && ordering() == (is_before_ampere() ? 11 : 10); }
  [[nodiscard]] bool calls() const { return is({call_absolute, call_relative}); }

  // How many instructions a branch goes back, from the next one. It is not positive for anything else.
  [[nodiscard]] std::int64_t steps_back() const {
    return is({bra}) ? -architecture_.distance_of(word_) / instruction_bytes : 0;
  }

 private:
  using enum Op;

  [[nodiscard]] unsigned ordering() const { return word_[field::ordering]; }
  [[nodiscard]] bool is_before_ampere() const { return architecture_.oldest < 80; }
  [[nodiscard]] bool is(std::initializer_list<Op> ops) const { return is_one_of(word_, ops); }

  Word word_;
  const Architecture& architecture_;
};

// A wait reads the same address again and again. A loop whose coherent loads all move on is most likely reading data.
bool only_reads_through_data(std::string_view loop, bool is_called, const Architecture& architecture) {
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
bool only_reads_again(std::string_view loop, const Architecture& architecture) {
  Registers addresses;
  Registers written;
  for (std::size_t at = 0; at < loop.size(); at += instruction_bytes) {
    const Encoding instruction(&loop[at], architecture);
    if (instruction.may_store()) return false;
    addresses |= instruction.load_address();
    written |= instruction.written();
  }
  return addresses.any() && (addresses & written).reset(zero_register).none();
}

// `strongest` is that of its instructions.
Poll poll_of_loop(std::string_view loop, Poll strongest, bool is_called, const Architecture& architecture) {
  const auto steps = std::ssize(loop) / instruction_bytes;
  if (strongest == Poll::none && steps <= max_steps_of_plain_wait && only_reads_again(loop, architecture))
    return Poll::weak;
  if (strongest == Poll::spin && steps <= max_steps_read_again &&
      only_reads_through_data(loop, is_called, architecture))
    return Poll::weak;
  return strongest;
}

}  // namespace

ScannedFunction scan_function(std::string_view code, bool is_kernel, unsigned number) {
  const Architecture architecture = architecture_of(number);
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
