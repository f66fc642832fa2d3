#pragma once

#include <cstdint>

namespace lanescope::collector {

// What an instruction of a kernel's copy stands for in the original.
struct Origin {
  enum class Role : std::uint8_t {
    probe,
    own,
    waits_instead,  // a probe that waits for the operands of `instruction`
  };

  Role role = Role::probe;
  std::uint32_t instruction = 0;
};

}  // namespace lanescope::collector
