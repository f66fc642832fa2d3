#include "cupti_collector/hooks/nvtx_payloads.hpp"

#if __has_include(<nvtx3/nvToolsExtPayload.h>)
#include <nvtx3/nvToolsExtPayload.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <optional>
#include <span>

#include "cupti_collector/hooks/handles.hpp"
#include "cupti_collector/hooks/ranges.hpp"

namespace lanescope::collector {
namespace {

using Field = nvtxPayloadSchemaEntry_t;

std::atomic<const nvtxPayloadEntryTypeInfo_t*> basic_types = nullptr;
auto& name_fields = *new ByHandle<std::uint64_t, std::optional<Field>>;  // by schema; it outlives all exit handlers

bool is_text(const Field& field) {
  return field.type == NVTX_PAYLOAD_ENTRY_TYPE_CSTRING || field.type == NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8;
}

// Of one element, which is also its alignment.
std::size_t size_of(const Field& field) {
  if ((field.flags & NVTX_PAYLOAD_ENTRY_FLAG_POINTER) != 0) return sizeof(void*);
  if (field.type < NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE)
    return std::max<std::size_t>(1, basic_types.load()[field.type].size);
  if (field.type == NVTX_PAYLOAD_ENTRY_TYPE_BYTE || (is_text(field) && field.arrayOrUnionDetail > 0)) return 1;
  constexpr std::array<std::uint64_t, 5> words{NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32, NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY,
                                               NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB, NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32,
                                               NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32};
  return std::ranges::contains(words, field.type) ? 4 : 0;
}

// A field need not give its offset if it follows the one before as in a C struct.
std::optional<Field> name_field_of(const nvtxPayloadSchemaAttr_t& schema) {
  const bool is_counted = (schema.fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES) != 0;
  const bool is_packed = (schema.fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT) != 0 && schema.packAlign > 0;
  std::optional<std::size_t> end = 0;  // of the field before, unless its size is not known
  for (std::size_t i = 0; is_counted ? i < schema.numEntries : schema.entries[i].type != 0; ++i) {
    Field field = schema.entries[i];
    const bool is_handle = field.type == NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE;
    const std::size_t size =
        is_handle || (is_text(field) && field.arrayOrUnionDetail == 0) ? sizeof(void*) : size_of(field);
    if (field.offset == 0 && !end) return std::nullopt;
    const std::size_t alignment = std::max<std::size_t>(1, is_packed ? std::min(size, schema.packAlign) : size);
    if (field.offset == 0) field.offset = (*end + alignment - 1) / alignment * alignment;
    if ((field.flags & NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE) != 0 && (is_handle || is_text(field))) return field;
    const bool has_fixed_size =
        NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(field.flags) <= NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE;
    end = field.offset + size * std::max<std::size_t>(1, field.arrayOrUnionDetail);
    if (size == 0 || !has_fixed_size) end.reset();
  }
  return std::nullopt;
}

std::uint64_t register_schema(std::uintptr_t /*domain*/, const nvtxPayloadSchemaAttr_t* schema) {
  static std::atomic<std::uint64_t> next_id = NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START;
  const bool has_id = (schema->fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID) != 0 && schema->schemaId != 0;
  const std::uint64_t id = has_id ? schema->schemaId : next_id++;
  name_fields.set(id, name_field_of(*schema));
  return id;
}

bool has_chosen_name(const nvtxPayloadData_t& data) {
  const std::optional<Field> field = name_fields.of(data.schemaId);
  if (!field || data.payload == nullptr || field->offset >= data.size) return false;
  const char* text = static_cast<const char*>(data.payload) + field->offset;
  const std::size_t room = data.size - field->offset;
  const bool is_pointer = (field->flags & NVTX_PAYLOAD_ENTRY_FLAG_POINTER) != 0;
  if (is_text(*field) && !is_pointer &&
      (field->arrayOrUnionDetail > 0 || NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(field->flags) != 0)) {
    const bool has_length = field->arrayOrUnionDetail > 0 && NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(field->flags) <=
                                                                 NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE;
    const std::size_t length = has_length ? std::min(room, field->arrayOrUnionDetail) : room;
    return ranges::is_chosen(std::string_view(text, strnlen(text, length)));
  }
  if (room < sizeof text) return false;
  std::memcpy(static_cast<void*>(&text), text, sizeof(const char*));
  if (!is_text(*field)) return reinterpret_cast<std::uintptr_t>(text) == ranges::chosen_handle;
  return text != nullptr && ranges::is_chosen(text);
}

bool is_any_chosen(const nvtxPayloadData_t* payloads, std::size_t count) {
  return payloads != nullptr && std::ranges::any_of(std::span(payloads, count), has_chosen_name);
}

}  // namespace

void follow_payload_ranges(void* extension) {
  const auto& module = *static_cast<const nvtxExtModuleInfo_t*>(extension);
  if (module.moduleId != NVTX_EXT_PAYLOAD_MODULEID || module.compatId != NVTX_EXT_PAYLOAD_COMPATID) return;
  basic_types = static_cast<const nvtxPayloadEntryTypeInfo_t*>(module.extInfo);
  const auto set = [&](int slot, auto* function) {
    module.segments->functionSlots[slot] = reinterpret_cast<std::intptr_t>(function);
  };
  using Payloads = const nvtxPayloadData_t*;
  set(NVTX3EXT_CBID_nvtxPayloadSchemaRegister, &register_schema);
  set(
      NVTX3EXT_CBID_nvtxRangePushPayload, +[](std::uintptr_t domain, Payloads payloads, std::size_t count) {
        return ranges::push(domain, is_any_chosen(payloads, count));
      });
  set(
      NVTX3EXT_CBID_nvtxRangePopPayload,
      +[](std::uintptr_t domain, Payloads /*unused*/, std::size_t /*unused*/) { return ranges::pop(domain); });
  set(
      NVTX3EXT_CBID_nvtxRangeStartPayload, +[](std::uintptr_t /*domain*/, Payloads payloads, std::size_t count) {
        return ranges::start(is_any_chosen(payloads, count));
      });
  set(
      NVTX3EXT_CBID_nvtxRangeEndPayload, +[](std::uintptr_t /*domain*/, nvtxRangeId_t range, Payloads /*unused*/,
                                             std::size_t /*unused*/) { ranges::end(range); });
}

bool has_chosen_payload(const nvtxEventAttributes_t& range) {
  return range.payloadType == NVTX_PAYLOAD_TYPE_EXT &&
         is_any_chosen(std::bit_cast<const nvtxPayloadData_t*>(range.payload.ullValue), std::max(0, range.reserved0));
}

}  // namespace lanescope::collector

#else  // the toolkit is older than the extension

void lanescope::collector::follow_payload_ranges(void* /*extension*/) {}
bool lanescope::collector::has_chosen_payload(const nvtxEventAttributes_t& /*range*/) { return false; }

#endif
