// The records in a cubin's .nv.info sections, which tell the driver about a kernel.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cupti_collector/rewriting/counting_code.hpp"

namespace lanescope::collector {

struct Attribute {
  std::uint8_t format = 0;
  std::uint8_t kind = 0;
  std::uint16_t value = 0;  // unless it has words
  std::vector<std::uint32_t> words;
};

std::vector<Attribute> attributes_in(std::string_view section);

// Gives a symbol's index in the copy, or 0 if it is not there.
using SymbolMap = std::function<std::uint32_t(std::uint32_t)>;

// Those of one kernel, from its own section and the module's.
class KernelAttributes {
 public:
  // Throws a Refusal.
  KernelAttributes(std::string_view own, std::span<const Attribute> of_module, std::uint32_t symbol);

  [[nodiscard]] unsigned registers() const { return registers_; }
  [[nodiscard]] const std::vector<std::uint32_t>& parameter_offsets() const { return parameter_offsets_; }
  [[nodiscard]] std::uint32_t parameter_bytes() const { return parameter_bytes_; }
  // Where the copy's extra parameter starts, from the first.
  [[nodiscard]] std::uint32_t extra_parameter() const { return (parameter_bytes_ + 3) / 4 * 4; }
  void add_landmarks(Landmarks& landmarks) const;

  // The two sections of the copy. The parameters start at `first_parameter` in the section with the symbol `bank`.
  [[nodiscard]] std::string own_section(const CountingCode& code, const SymbolMap& symbols, std::uint32_t bank,
                                        std::uint32_t first_parameter) const;
  [[nodiscard]] std::string module_section(const CountingCode& code, const SymbolMap& symbols) const;

 private:
  std::vector<Attribute> own_;
  std::span<const Attribute> of_module_;
  unsigned registers_ = 0;
  std::vector<std::uint32_t> parameter_offsets_;
  bool has_large_parameters_ = false;  // which take records of another kind
  std::uint32_t parameter_bytes_ = 0;
};

}  // namespace lanescope::collector
