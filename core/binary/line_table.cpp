#include "core/binary/line_table.hpp"

#include <cstring>

#include "core/support/error.hpp"

namespace lanescope {
namespace {

// DWARF's DW_LNS_ and DW_LNE_ opcodes, and two of NVIDIA's.
enum Opcode : std::uint8_t {
  extended = 0,
  copy = 1,
  advance_pc = 2,
  advance_line = 3,
  set_file = 4,
  const_add_pc = 8,
  fixed_advance_pc = 9,
};
enum ExtendedOpcode : std::uint8_t {
  end_sequence = 1,
  set_address = 2,
  set_inlined_call = 0x90,
  set_function_name = 0x91
};

class Cursor {
 public:
  explicit Cursor(std::string_view bytes, std::size_t position = 0) : bytes_(bytes), position_(position) {}

  [[nodiscard]] std::size_t position() const { return position_; }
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
    if (position_ > bytes_.size() || count > bytes_.size() - position_) throw Error("its line table is cut short");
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
    throw Error("its line table has an overlong number");
  }

  std::string_view bytes_;
  std::size_t position_;
};

// Runs the line programs of DWARF 2 to 4. A linked cubin has one for each object file.
class LineMachine {
 public:
  explicit LineMachine(const ElfFile& cubin)
      : size_(cubin.section(".debug_line").size()),
        in_(cubin.section(".debug_line")),
        names_(cubin.section(".debug_str")),
        symbols_(cubin.symbols()),
        relocations_(cubin.relocations_of(".debug_line")) {}

  LineTable run() {
    while (in_.position() < size_) {
      const std::size_t length = in_.fixed<std::uint32_t>();
      const std::size_t end = in_.position() + length;
      if (length == 0) continue;  // padding
      read_header();
      start_sequence();
      while (in_.position() < end) step();
    }
    return std::move(table_);
  }

 private:
  void read_header() {
    const auto version = in_.fixed<std::uint16_t>();
    if (version < 2 || version > 4) throw Error("its line table is in DWARF {}, which is not supported", version);
    const std::size_t header_length = in_.fixed<std::uint32_t>();
    const std::size_t program = in_.position() + header_length;
    instruction_length_ = in_.fixed<std::uint8_t>();
    in_.take(version == 4 ? 2 : 1);
    line_base_ = in_.fixed<std::int8_t>();
    line_range_ = in_.fixed<std::uint8_t>();
    opcode_base_ = in_.fixed<std::uint8_t>();
    if (line_range_ == 0 || opcode_base_ == 0) throw Error("its line table has a bad header");
    operand_counts_ = in_.take(opcode_base_ - 1);

    std::vector<fs::path> folders{""};
    for (std::string_view folder = in_.text(); !folder.empty(); folder = in_.text()) folders.emplace_back(folder);
    first_file_ = table_.files.size();
    for (std::string_view name = in_.text(); !name.empty(); name = in_.text()) {
      table_.files.push_back({folders.at(in_.unsigned_leb()) / name, in_.unsigned_leb(), in_.unsigned_leb()});
    }
    // NVIDIA adds where this program's function names start.
    first_name_ = in_.position() + sizeof(std::uint32_t) <= program ? in_.fixed<std::uint32_t>() : 0;
    in_.seek(program);
  }

  void step() {
    const auto opcode = in_.fixed<std::uint8_t>();
    if (opcode >= opcode_base_) {
      advance((opcode - opcode_base_) / line_range_);
      row_.line += line_base_ + (opcode - opcode_base_) % line_range_;
      return add_row();
    }
    switch (opcode) {
      case Opcode::extended:
        return extended_step();
      case Opcode::copy:
        return add_row();
      case Opcode::advance_pc:
        return advance(in_.unsigned_leb());
      case Opcode::const_add_pc:
        return advance((255 - opcode_base_) / line_range_);
      case Opcode::fixed_advance_pc:
        row_.offset += in_.fixed<std::uint16_t>();
        return;
      case Opcode::advance_line:
        row_.line += in_.signed_leb();
        return;
      case Opcode::set_file:
        row_.file = first_file_ + in_.unsigned_leb() - 1;
        return;
      default:
        for (char left = operand_counts_[opcode - 1]; left > 0; --left) in_.unsigned_leb();
    }
  }

  void extended_step() {
    const std::size_t length = in_.unsigned_leb();
    const std::size_t operands_at = in_.position() + 1;
    Cursor operands(in_.take(length));
    switch (operands.fixed<std::uint8_t>()) {
      case ExtendedOpcode::end_sequence:
        if (section_) table_.rows_by_section.try_emplace(*section_, std::move(rows_));
        return start_sequence();
      case ExtendedOpcode::set_address:
        row_.offset = operands.fixed<std::uint64_t>();
        // Every section starts at 0, and only this relocation says which is meant.
        if (const auto relocation = relocations_.find(operands_at); relocation != relocations_.end()) {
          const ElfFile::Symbol& symbol = symbols_.at(relocation->second.symbol);
          section_ = symbol.section;
          row_.offset += symbol.value + relocation->second.addend;
        }
        return;
      case ExtendedOpcode::set_inlined_call: {
        const std::uint64_t call_row = operands.unsigned_leb();  // from 1, within the sequence
        row_.inlined_at = call_row > 0 && call_row <= rows_.size() ? std::optional(call_row - 1) : std::nullopt;
        [[fallthrough]];
      }
      case ExtendedOpcode::set_function_name:
        row_.function = row_.inlined_at ? name_at(operands.unsigned_leb()) : "";
        return;
      default:
        return;
    }
  }

  [[nodiscard]] std::string_view name_at(std::size_t offset) const {
    return first_name_ + offset < names_.size() ? Cursor(names_, first_name_ + offset).text() : "";
  }

  void advance(std::uint64_t instructions) { row_.offset += instructions * instruction_length_; }

  void add_row() {
    rows_.push_back(row_);
    if (row_.file >= table_.files.size()) rows_.back().line = 0;
  }

  void start_sequence() {
    row_ = {.file = first_file_, .line = 1};
    rows_.clear();
    section_.reset();
  }

  std::size_t size_;
  Cursor in_;
  std::string_view names_;
  std::vector<ElfFile::Symbol> symbols_;
  std::map<std::uint64_t, ElfFile::Relocation> relocations_;
  LineTable table_;

  std::uint8_t instruction_length_ = 0;
  std::int8_t line_base_ = 0;
  std::uint8_t line_range_ = 0;
  std::uint8_t opcode_base_ = 0;
  std::string_view operand_counts_;
  std::size_t first_file_ = 0;
  std::size_t first_name_ = 0;

  LineTable::Row row_;
  std::vector<LineTable::Row> rows_;
  std::optional<std::size_t> section_;
};

}  // namespace

LineTable read_line_table(const ElfFile& cubin) { return LineMachine(cubin).run(); }

}  // namespace lanescope
