#include "cupti_collector/hooks/arguments.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace lanescope::collector {
namespace {

// None if the list has anything but a buffer and its size.
std::optional<std::span<const std::byte>> buffer_in(void** extra) {
  const std::byte* start = nullptr;
  const std::size_t* size = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      start = static_cast<const std::byte*>(extra[1]);
    } else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      size = static_cast<const std::size_t*>(extra[1]);
    } else {
      return std::nullopt;
    }
  }
  return start != nullptr && size != nullptr ? std::optional(std::span(start, *size)) : std::nullopt;
}

bool has_extra(const CallSite& site) { return site.extra != nullptr && *site.extra != nullptr; }

}  // namespace

bool CallSite::takes_substitute() const {
  return function != nullptr && (!has_extra(*this) || (*arguments == nullptr && buffer_in(*extra)));
}

std::size_t CallSite::fingerprint(const LoadedKernel& kernel) const {
  const auto hash_of = [](const void* bytes, std::size_t size) {
    return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
  };
  if (!takes_substitute()) return 0;
  if (has_extra(*this)) return hash_of(buffer_in(*extra)->data(), buffer_in(*extra)->size());
  std::size_t hash = 0;
  for (std::size_t i = 0; *arguments != nullptr && i < kernel.parameter_sizes.size(); ++i)
    hash = std::rotl(hash, 1) ^ ((*arguments)[i] == nullptr ? 0 : hash_of((*arguments)[i], kernel.parameter_sizes[i]));
  return hash;
}

bool SubstituteArguments::put_into(const CallSite& site, const Substitute& substitute) {
  const std::vector<std::uint32_t>& offsets = substitute.parameter_offsets;
  if (has_extra(site)) {
    const std::span<const std::byte> given = *buffer_in(std::exchange(*site.extra, nullptr));
    buffer_.assign(given.begin(), given.end());
    buffer_.resize(substitute.parameter_bytes);
    for (const std::uint32_t offset : offsets) pointers_.push_back(buffer_.data() + offset);
  } else if (!offsets.empty()) {
    if (*site.arguments == nullptr) return false;
    pointers_.assign(*site.arguments, *site.arguments + offsets.size());
  }
  pointers_.push_back(const_cast<std::byte*>(substitute.extra_argument.data()));
  *site.function = static_cast<CUfunction>(substitute.function);
  *site.arguments = pointers_.data();
  return true;
}

}  // namespace lanescope::collector
