#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "core/sass/flow_graph.hpp"
#include "core/sass/operands.hpp"

namespace lanescope {

// Follows values through a kernel's registers. It reads only the instructions that a question leads to.
class DataFlow {
 public:
  struct Writers {
    std::vector<std::uint32_t> instructions;  // a call stands for those in its function
    bool is_complete = true;                  // not if the value may come from the function's caller
  };

  DataFlow(const Code& code, const FlowGraph& graph) : code_(code), graph_(graph) {}

  [[nodiscard]] const Code& code() const { return code_; }
  [[nodiscard]] const FlowGraph& graph() const { return graph_; }
  const Operands& operands_of(std::uint32_t instruction);

  // Those that may have set the value which the register has just before this instruction.
  Writers writers_of(std::uint32_t instruction, Register which);
  // Those that may read the value which it has just after it.
  std::vector<std::uint32_t> readers_of(std::uint32_t instruction, Register which);

 private:
  // Whether it certainly replaces the register's value.
  bool replaces(std::uint32_t instruction, Register which);
  bool callee_may_write(const Block& call, Register which);

  const Code& code_;
  const FlowGraph& graph_;
  std::unordered_map<std::uint32_t, Operands> operands_;
  std::map<BlockId, std::set<Register>> written_in_function_;
};

}  // namespace lanescope
