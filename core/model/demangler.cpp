#include "core/model/demangler.hpp"

#define HAVE_DECL_BASENAME 1  // or libiberty declares one that clashes with the C library's
#include <libiberty/demangle.h>

#include <csetjmp>

namespace lanescope {
namespace {

class Demangler {
 public:
  enum class Result : unsigned char { demangled, not_mangled, too_long };

  explicit Demangler(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // libiberty cannot be told to stop, but it holds nothing other than stack.
  // NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
  Result run(const char* symbol) {
    const auto append = [](const char* text, std::size_t bytes, void* own) {
      auto& self = *static_cast<Demangler*>(own);
      if (self.name.size() + bytes > self.max_bytes_) std::longjmp(self.stop_, 1);
      self.name.append(text, bytes);
    };
    if (setjmp(stop_) != 0) return Result::too_long;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS, append, this) != 0 ? Result::demangled : Result::not_mangled;
  }
  // NOLINTEND(modernize-avoid-setjmp-longjmp)

  std::string name;

 private:
  std::size_t max_bytes_;
  std::jmp_buf stop_{};
};

}  // namespace

std::optional<std::string> demangle(const std::string& symbol, std::size_t max_bytes) {
  Demangler demangler(max_bytes);
  const Demangler::Result result = demangler.run(symbol.c_str());
  if (result == Demangler::Result::too_long) return std::nullopt;
  if (result == Demangler::Result::demangled) return std::move(demangler.name);
  return symbol;
}

}  // namespace lanescope
