#include "cupti_collector/rewriting/attributes.hpp"

#include <algorithm>
#include <format>

#include "core/machine_code/cursor.hpp"
#include "cupti_collector/rewriting/elf_writer.hpp"
#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

constexpr std::uint8_t with_value = 3;
constexpr std::uint8_t with_words = 4;
constexpr std::uint32_t max_parameter_bytes = 4096;
constexpr std::uint32_t max_large_parameter_bytes = 32764;

// cuobjdump -elf shows them by these names, after EIATTR_.
enum AttributeKind : std::uint8_t {
  param_cbank = 0x0a,
  externs = 0x0f,
  frame_size = 0x11,
  min_stack_size = 0x12,
  kparam_info = 0x17,
  cbank_param_size = 0x19,
  maxreg_count = 0x1b,
  max_stack_size = 0x23,
  regcount = 0x2f,
  indirect_branch_targets = 0x34,
  mbarrier_instr_offsets = 0x39,
  kparam_info_v2 = 0x45,
};

// These say nothing that the probes change: limits on the block and the cluster, barriers, workarounds and versions.
constexpr std::array<std::uint8_t, 29> unchanged{0x04, 0x05, 0x10, 0x1e, 0x21, 0x24, 0x29, 0x2a, 0x2b, 0x2c,
                                                 0x30, 0x32, 0x35, 0x36, 0x37, 0x38, 0x3d, 0x3e, 0x3f, 0x41,
                                                 0x42, 0x4a, 0x4c, 0x4d, 0x50, 0x53, 0x5a, 0x5b, 0x5f};
constexpr std::array<std::uint8_t, 4> only_for_tools{0x33, 0x44, 0x4e, 0x55};
constexpr std::array<std::uint8_t, 10> lists_of_instructions{0x1c, 0x1d, 0x25, 0x27, 0x28,
                                                             0x31, 0x46, 0x47, 0x57, 0x59};
constexpr std::array<std::uint8_t, 8> rewritten{param_cbank,
                                                externs,
                                                kparam_info,
                                                kparam_info_v2,
                                                cbank_param_size,
                                                maxreg_count,
                                                indirect_branch_targets,
                                                mbarrier_instr_offsets};
// The module's section has these, each with a function's symbol first.
constexpr std::array<std::uint8_t, 4> of_a_function{frame_size, min_stack_size, max_stack_size, regcount};

// The words of an indirect branch are its offset, an unused one, the number of its targets, and those.
constexpr std::size_t words_before_targets = 3;

// Which of its words are offsets of instructions.
std::vector<std::size_t> offsets_in(const Attribute& attribute) {
  std::vector<std::size_t> offsets;
  const auto step_at = [&](std::size_t at) -> std::size_t {
    if (attribute.kind == indirect_branch_targets)
      return words_before_targets + attribute.words.at(at + words_before_targets - 1);
    return attribute.kind == mbarrier_instr_offsets ? 4 : 1;
  };
  if (attribute.kind == indirect_branch_targets || attribute.kind == mbarrier_instr_offsets ||
      std::ranges::contains(lists_of_instructions, attribute.kind)) {
    for (std::size_t at = 0; at < attribute.words.size(); at += step_at(at)) offsets.push_back(at);
  }
  return offsets;
}

void append(std::string& section, const Attribute& attribute) {
  append_bytes(section, attribute.format);
  append_bytes(section, attribute.kind);
  append_bytes<std::uint16_t>(
      section, attribute.format == with_words ? attribute.words.size() * sizeof(std::uint32_t) : attribute.value);
  for (const std::uint32_t word : attribute.words) append_bytes(section, word);
}

}  // namespace

std::vector<Attribute> attributes_in(std::string_view section) {
  std::vector<Attribute> attributes;
  for (Cursor in(section); !in.is_at_end();) {
    Attribute attribute{in.fixed<std::uint8_t>(), in.fixed<std::uint8_t>(), in.fixed<std::uint16_t>()};
    for (Cursor words(in.take(attribute.format == with_words ? attribute.value : 0)); !words.is_at_end();)
      attribute.words.push_back(words.fixed<std::uint32_t>());
    attributes.push_back(std::move(attribute));
  }
  return attributes;
}

KernelAttributes::KernelAttributes(std::string_view own, std::span<const Attribute> of_module, std::uint32_t symbol)
    : own_(attributes_in(own)), of_module_(of_module) {
  std::erase_if(own_, [](const Attribute& each) { return std::ranges::contains(only_for_tools, each.kind); });
  for (const Attribute& attribute : own_) {
    const auto is_in = [&](const auto& kinds) { return std::ranges::contains(kinds, attribute.kind); };
    if (!is_in(unchanged) && !is_in(lists_of_instructions) && !is_in(rewritten))
      throw Refusal(std::format("it has an attribute that is not known ({:#x})", attribute.kind));
    if (attribute.kind == cbank_param_size) parameter_bytes_ = attribute.value;
    if (attribute.kind != kparam_info && attribute.kind != kparam_info_v2) continue;
    const std::uint32_t ordinal = attribute.words.at(1) & 0xffff;
    parameter_offsets_.resize(std::max<std::size_t>(parameter_offsets_.size(), ordinal + 1));
    parameter_offsets_[ordinal] = attribute.words.at(1) >> 16;
    has_large_parameters_ = attribute.kind == kparam_info_v2;
  }
  if (extra_parameter() + sizeof(ProbeArguments) >
      (has_large_parameters_ ? max_large_parameter_bytes : max_parameter_bytes))
    throw Refusal("its parameters leave no room for another");

  for (const Attribute& attribute : of_module) {
    if (!std::ranges::contains(of_a_function, attribute.kind) && !std::ranges::contains(unchanged, attribute.kind))
      throw Refusal(std::format("its module has an attribute that is not known ({:#x})", attribute.kind));
    if (attribute.kind == regcount && attribute.words.at(0) == symbol) registers_ = attribute.words.at(1);
  }
  if (registers_ == 0) throw Refusal("its number of registers is not known");
}

void KernelAttributes::add_landmarks(Landmarks& landmarks) const {
  for (const Attribute& attribute : own_) {
    for (const std::size_t at : offsets_in(attribute)) {
      landmarks.listed.insert(attribute.words[at] / sizeof(Word));
      if (attribute.kind != indirect_branch_targets) continue;
      for (std::size_t i = 0; i < attribute.words[at + words_before_targets - 1]; ++i)
        landmarks.entries.insert(attribute.words.at(at + words_before_targets + i) / sizeof(Word));
    }
  }
}

std::string KernelAttributes::own_section(const CountingCode& code, const SymbolMap& symbols, std::uint32_t bank,
                                          std::uint32_t first_parameter) const {
  constexpr std::uint32_t in_constant_bank = 0x1f << 12;
  const std::uint32_t bytes = extra_parameter() + sizeof(ProbeArguments);
  const auto ordinal = static_cast<std::uint32_t>(parameter_offsets_.size());
  std::string section;
  constexpr std::uint32_t size = sizeof(ProbeArguments);
  append(section,
         {with_words,
          has_large_parameters_ ? kparam_info_v2 : kparam_info,
          0,
          {0, extra_parameter() << 16 | ordinal, has_large_parameters_ ? size : size << 18 | in_constant_bank}});
  for (Attribute attribute : own_) {
    if (attribute.kind == param_cbank && (attribute.words.at(1) & 0xffff) != first_parameter)
      throw Refusal("something follows its parameters");
    if (attribute.kind == param_cbank || attribute.kind == cbank_param_size) continue;
    if (attribute.kind == maxreg_count) attribute.value = std::max<std::uint16_t>(attribute.value, code.registers);
    if (attribute.kind == externs) std::ranges::transform(attribute.words, attribute.words.begin(), symbols);
    for (const std::size_t at : offsets_in(attribute))
      attribute.words[at] = code.places.at(attribute.words[at] / sizeof(Word)) * sizeof(Word);
    append(section, attribute);
  }
  append(section, {with_value, cbank_param_size, static_cast<std::uint16_t>(bytes)});
  append(section, {with_words, param_cbank, 0, {bank, bytes << 16 | first_parameter}});
  return section;
}

std::string KernelAttributes::module_section(const CountingCode& code, const SymbolMap& symbols) const {
  std::string section;
  for (const Attribute& attribute : of_module_) {
    if (!std::ranges::contains(of_a_function, attribute.kind)) {
      append(section, attribute);
    } else if (const std::uint32_t symbol = symbols(attribute.words.at(0)); symbol != 0) {
      append(section, {with_words,
                       attribute.kind,
                       0,
                       {symbol, attribute.kind == regcount ? code.registers : attribute.words.at(1)}});
    }
  }
  return section;
}

}  // namespace lanescope::collector
