#include "core/import/ncu_callees.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/sass/instruction.hpp"

namespace lanescope {

void join_callees(std::vector<NcuLaunch>& tables, const std::function<bool(const NcuLaunch&)>& is_kernel) {
  using ByAddress = std::map<std::uint64_t, NcuLaunch>;
  std::vector<NcuLaunch> launches;
  ByAddress waiting;
  ByAddress of_last_launch;
  for (NcuLaunch& table : tables) {
    if (!is_kernel(table)) {
      const std::uint64_t address = table.instructions.front().address;
      waiting.insert_or_assign(address, std::move(table));
      continue;
    }
    // Another launch of the same kernel may well have the same counts, but those of another kernel are repeats.
    if (!launches.empty() && launches.back().kernel != table.kernel) {
      std::erase_if(waiting, [&](const auto& entry) {
        return std::ranges::contains(of_last_launch | std::views::values, entry.second);
      });
    }
    for (const auto& [address, callee] : waiting) {
      table.callees[address] = callee.kernel;
      table.instructions.insert(table.instructions.end(), callee.instructions.begin(), callee.instructions.end());
    }
    of_last_launch = std::exchange(waiting, {});
    launches.push_back(std::move(table));
  }
  tables = std::move(launches);
}

bool looks_like_a_kernel(const NcuLaunch& table) {
  const auto has = [&](Instruction::Flow flow) {
    return std::ranges::any_of(table.instructions,
                               [&](const NcuInstruction& each) { return Instruction(each.sass).flow() == flow; });
  };
  return has(Instruction::Flow::exit) || !has(Instruction::Flow::ret);
}

}  // namespace lanescope
