#include "cupti_collector/hooks/ranges.hpp"

#include <array>
#include <filesystem>

#include "cupti_collector/hooks/entry.hpp"

namespace lanescope::collector::ranges {
namespace {

struct Stack {
  int depth = 0;
  int chosen_at = 0;  // the depth of the outermost chosen range, or 0
};
thread_local std::array<Stack, max_domains> stacks;

}  // namespace

bool is_chosen(std::string_view name) { return name == process_selection().nvtx_range; }

bool is_chosen(std::wstring_view name) {
  try {
    return is_chosen(std::filesystem::path(std::u32string(name.begin(), name.end())).native());
  } catch (const std::filesystem::filesystem_error&) {
    return false;  // it is not Unicode
  }
}

int push(std::uintptr_t domain, bool is_chosen) {
  Stack& stack = stacks[domain % max_domains];
  ++stack.depth;
  if (stack.chosen_at == 0 && is_chosen) {
    stack.chosen_at = stack.depth;
    start(true);
  }
  return stack.depth - 1;
}

int pop(std::uintptr_t domain) {
  Stack& stack = stacks[domain % max_domains];
  if (stack.depth == 0) return -1;
  if (stack.chosen_at == stack.depth) {
    stack.chosen_at = 0;
    end(chosen_handle);
  }
  return --stack.depth;
}

std::uint64_t start(bool is_chosen) {
  if (is_chosen) ++process_policy().chooser.open_ranges;
  return is_chosen ? chosen_handle : other_handle;
}

void end(std::uint64_t range) {
  if (range == chosen_handle) --process_policy().chooser.open_ranges;
}

}  // namespace lanescope::collector::ranges
