#include "cupti_collector/hooks/nvtx.hpp"

#include <filesystem>
#include <mutex>

#include "cupti_collector/hooks/entry.hpp"

namespace lanescope::collector {
namespace {

// What we hand out as string handles and range ids says only whether the name is the chosen one.
constexpr std::uintptr_t other_handle = 1;
constexpr std::uintptr_t chosen_handle = 2;
constexpr std::size_t max_domains = 64;

// Each thread has a stack of ranges in each domain.
struct RangeStack {
  int depth = 0;
  int chosen_at = 0;  // the depth of the outermost chosen range, or 0
};
thread_local std::array<RangeStack, max_domains> range_stacks;

bool is_chosen(const char* name) { return name != nullptr && name == process_selection().nvtx_range; }

bool is_chosen(const wchar_t* name) {
  if (name == nullptr) return false;
  const std::wstring_view letters = name;
  try {
    return std::filesystem::path(std::u32string(letters.begin(), letters.end())).native() ==
           process_selection().nvtx_range;
  } catch (const std::filesystem::filesystem_error&) {
    return false;  // it is not Unicode
  }
}

bool is_chosen(const nvtxEventAttributes_t* range) {
  switch (range == nullptr ? NVTX_MESSAGE_UNKNOWN : range->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII:
      return is_chosen(range->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE:
      return is_chosen(range->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return reinterpret_cast<std::uintptr_t>(range->message.registered) == chosen_handle;
    default:
      return false;
  }
}

template <typename Letter>
std::uintptr_t create_domain(const Letter* name) {
  static std::mutex mutex;
  static auto& numbers = *new std::map<std::basic_string<Letter>, std::uintptr_t>;
  const std::scoped_lock lock(mutex);
  return numbers.try_emplace(name, 1 + numbers.size() % (max_domains - 1)).first->second;
}

template <typename Name>
std::uintptr_t register_string(std::uintptr_t /*domain*/, const Name* name) {
  return is_chosen(name) ? chosen_handle : other_handle;
}

template <typename Name>
int push_range(std::uintptr_t domain, const Name* name) {
  RangeStack& stack = range_stacks[domain % max_domains];
  ++stack.depth;
  if (stack.chosen_at == 0 && is_chosen(name)) {
    stack.chosen_at = stack.depth;
    ++process_policy().chooser.open_ranges;
  }
  return stack.depth - 1;
}

int pop_range(std::uintptr_t domain) {
  RangeStack& stack = range_stacks[domain % max_domains];
  if (stack.depth == 0) return -1;
  if (stack.chosen_at == stack.depth) {
    stack.chosen_at = 0;
    --process_policy().chooser.open_ranges;
  }
  return --stack.depth;
}

template <typename Name>
nvtxRangeId_t start_range(std::uintptr_t domain, const Name* name) {
  if (is_chosen(name)) ++process_policy().chooser.open_ranges;
  return register_string(domain, name);
}

void end_range(std::uintptr_t /*domain*/, nvtxRangeId_t range) {
  if (range == chosen_handle) --process_policy().chooser.open_ranges;
}

template <auto Function, typename... Arguments>
auto in_default_domain(Arguments... arguments) {
  return Function(0, arguments...);
}

}  // namespace

void follow_ranges(const NvtxExportTableCallbacks& callbacks) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  const auto set = [&](unsigned id, auto* function) {
    if (id < size && table[id] != nullptr) *table[id] = reinterpret_cast<NvtxFunctionPointer>(function);
  };
  using Attributes = nvtxEventAttributes_t;
  if (callbacks.GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0) return;
  set(NVTX_CBID_CORE_RangePushA, &in_default_domain<push_range<char>, const char*>);
  set(NVTX_CBID_CORE_RangePushW, &in_default_domain<push_range<wchar_t>, const wchar_t*>);
  set(NVTX_CBID_CORE_RangePushEx, &in_default_domain<push_range<Attributes>, const Attributes*>);
  set(NVTX_CBID_CORE_RangePop, +[] { return pop_range(0); });
  set(NVTX_CBID_CORE_RangeStartA, &in_default_domain<start_range<char>, const char*>);
  set(NVTX_CBID_CORE_RangeStartW, &in_default_domain<start_range<wchar_t>, const wchar_t*>);
  set(NVTX_CBID_CORE_RangeStartEx, &in_default_domain<start_range<Attributes>, const Attributes*>);
  set(NVTX_CBID_CORE_RangeEnd, +[](nvtxRangeId_t range) { end_range(0, range); });
  if (callbacks.GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0) return;
  set(NVTX_CBID_CORE2_DomainCreateA, +[](const char* name) { return create_domain(name); });
  set(NVTX_CBID_CORE2_DomainCreateW, +[](const wchar_t* name) { return create_domain(name); });
  set(NVTX_CBID_CORE2_DomainRegisterStringA, &register_string<char>);
  set(NVTX_CBID_CORE2_DomainRegisterStringW, &register_string<wchar_t>);
  set(NVTX_CBID_CORE2_DomainRangePushEx, &push_range<Attributes>);
  set(NVTX_CBID_CORE2_DomainRangePop, &pop_range);
  set(NVTX_CBID_CORE2_DomainRangeStartEx, &start_range<Attributes>);
  set(NVTX_CBID_CORE2_DomainRangeEnd, &end_range);
}

}  // namespace lanescope::collector
