#pragma once

#include <functional>

#include "core/sass/data_flow.hpp"

namespace lanescope {

// How a value differs between the threads of a warp.
struct Variation {
  enum class Kind : std::uint8_t {
    unset,
    same,
    in_steps,  // from each thread to the next, as `threadIdx.x * n` does
    computed,  // from the thread's index, in another way
    loaded,    // it depends on data that each thread has loaded for itself
    unknown,
  };

  Kind kind = Kind::unset;
  std::optional<std::int64_t> number;  // the value if it is the same, or else the step, if the code shows it
  std::uint32_t load = 0;              // the last of those that it depends on

  bool operator==(const Variation&) const = default;
};

// The instructions that some of an instruction's inputs are worked out by.
class Slice {
 public:
  static Slice of_address(DataFlow& flow, std::uint32_t access);
  static Slice of_inputs(DataFlow& flow, std::uint32_t instruction);

  [[nodiscard]] const Variation& variation() const { return variation_; }
  [[nodiscard]] bool has(const std::function<bool(std::uint32_t)>& test) const;

 private:
  struct Input {
    std::uint8_t operand = 0;
    DataFlow::Writers writers;
  };
  struct Step {
    std::vector<Input> inputs;
    Variation result;
  };

  Slice(DataFlow& flow, std::uint32_t instruction, std::optional<std::size_t> operand);

  std::vector<Input> inputs_of(std::uint32_t instruction, std::optional<std::size_t> operand);
  [[nodiscard]] Variation value_of(const Input& input) const;
  [[nodiscard]] Variation mixture_of(const std::vector<Input>& inputs) const;
  [[nodiscard]] Variation operand_value(const Step& step, std::size_t operand, std::string_view text) const;
  [[nodiscard]] Variation result_of(std::uint32_t instruction, const Step& step) const;
  [[nodiscard]] std::optional<Variation> arithmetic_of(std::uint32_t instruction, const Step& step) const;

  DataFlow& flow_;
  std::map<std::uint32_t, Step> steps_;
  Variation variation_;
};

}  // namespace lanescope
