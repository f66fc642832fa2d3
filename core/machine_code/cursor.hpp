#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace lanescope {

// Reads the numbers and strings of a cubin. It throws rather than read past the end.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes, std::size_t position = 0) : bytes_(bytes), position_(position) {}

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] bool is_at_end() const { return position_ >= bytes_.size(); }
  void seek(std::size_t position) { position_ = position; }

  template <typename Number>
  Number fixed() {
    Number number{};
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }
  std::uint64_t unsigned_leb() { return leb(false); }
  std::int64_t signed_leb() { return static_cast<std::int64_t>(leb(true)); }
  std::string_view text() {
    const std::string_view text = take(bytes_.find('\0', position_) - position_);
    take(1);
    return text;
  }
  std::string_view take(std::size_t count) {
    if (position_ > bytes_.size() || count > bytes_.size() - position_) throw std::runtime_error("it is cut short");
    position_ += count;
    return bytes_.substr(position_ - count, count);
  }

 private:
  std::uint64_t leb(bool is_signed) {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = fixed<std::uint8_t>();
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if ((byte & 0x80U) != 0) continue;
      return is_signed && (byte & 0x40U) != 0 && shift < 57 ? number | ~std::uint64_t{0} << (shift + 7) : number;
    }
    throw std::runtime_error("it has an overlong number");
  }

  std::string_view bytes_;
  std::size_t position_;
};

}  // namespace lanescope
