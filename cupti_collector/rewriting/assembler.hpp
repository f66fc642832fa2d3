#pragma once

#include <cstdint>
#include <vector>

#include "core/machine_code/architecture.hpp"

namespace lanescope::collector {

// Collects instructions, and sets the distances of their jumps at the end.
class Assembler {
 public:
  using Label = std::uint32_t;

  explicit Assembler(const Architecture& architecture) : architecture_(architecture) {}

  // The first of that many consecutive labels.
  Label make_labels(std::size_t count);
  void place(Label label) { places_[label] = position(); }
  [[nodiscard]] std::uint32_t position() const { return code_.size(); }

  // An instruction of the kernel, after the one that it follows there.
  void keep(Word word) { code_.push_back(word); }
  // One of ours.
  void insert(Word word);
  // Makes the last instruction point to the label.
  void aim_at(Label label) { aims_.emplace_back(position() - 1, label); }

  std::vector<Word> finish();

 private:
  Architecture architecture_;
  std::vector<Word> code_;
  std::vector<std::uint32_t> places_;
  std::vector<std::pair<std::uint32_t, Label>> aims_;
};

}  // namespace lanescope::collector
