#include "cupti_collector/hooks/nvtx.hpp"

#include <map>
#include <mutex>
#include <string>

#include "cupti_collector/hooks/nvtx_payloads.hpp"
#include "cupti_collector/hooks/ranges.hpp"

namespace lanescope::collector {
namespace {

using namespace ranges;

bool names_chosen(const char* name) { return name != nullptr && is_chosen(name); }
bool names_chosen(const wchar_t* name) { return name != nullptr && is_chosen(name); }

bool names_chosen(const nvtxEventAttributes_t* range) {
  if (range == nullptr) return false;
  if (has_chosen_payload(*range)) return true;
  switch (range->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII:
      return names_chosen(range->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE:
      return names_chosen(range->message.unicode);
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
  return names_chosen(name) ? chosen_handle : other_handle;
}

template <typename Name>
int push_range(std::uintptr_t domain, const Name* name) {
  return push(domain, names_chosen(name));
}

template <typename Name>
nvtxRangeId_t start_range(std::uintptr_t /*domain*/, const Name* name) {
  return start(names_chosen(name));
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
  set(NVTX_CBID_CORE_RangePop, +[] { return pop(0); });
  set(NVTX_CBID_CORE_RangeStartA, &in_default_domain<start_range<char>, const char*>);
  set(NVTX_CBID_CORE_RangeStartW, &in_default_domain<start_range<wchar_t>, const wchar_t*>);
  set(NVTX_CBID_CORE_RangeStartEx, &in_default_domain<start_range<Attributes>, const Attributes*>);
  set(NVTX_CBID_CORE_RangeEnd, +[](nvtxRangeId_t range) { end(range); });
  if (callbacks.GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0) return;
  set(NVTX_CBID_CORE2_DomainCreateA, +[](const char* name) { return create_domain(name); });
  set(NVTX_CBID_CORE2_DomainCreateW, +[](const wchar_t* name) { return create_domain(name); });
  set(NVTX_CBID_CORE2_DomainRegisterStringA, &register_string<char>);
  set(NVTX_CBID_CORE2_DomainRegisterStringW, &register_string<wchar_t>);
  set(NVTX_CBID_CORE2_DomainRangePushEx, &push_range<Attributes>);
  set(NVTX_CBID_CORE2_DomainRangePop, &pop);
  set(NVTX_CBID_CORE2_DomainRangeStartEx, &start_range<Attributes>);
  set(NVTX_CBID_CORE2_DomainRangeEnd, +[](std::uintptr_t /*domain*/, nvtxRangeId_t range) { end(range); });
}

}  // namespace lanescope::collector
