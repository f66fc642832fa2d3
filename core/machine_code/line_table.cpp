#include "core/machine_code/line_table.hpp"

#include <ranges>

#include "core/machine_code/cursor.hpp"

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

// Runs line programs.
class LineMachine {
 public:
  LineMachine(const Cubin& cubin, std::string_view section)
      : in_(cubin.elf().section(section)),
        names_(cubin.elf().section(".debug_str")),
        symbols_(cubin.symbols()),
        relocations_(cubin.elf().relocations_of(cubin.elf().find_section(section).value_or(0))) {}

  LineTable run(const std::vector<LineProgram>& programs) {
    for (const LineProgram& program : programs) {
      program_ = &program;
      first_file_ = table_.files.size();
      table_.files.insert(table_.files.end(), program.files.begin(), program.files.end());
      start_sequence();
      for (in_.seek(program.start); in_.position() < program.end;) step();
    }
    return std::move(table_);
  }

 private:
  void step() {
    const auto opcode = in_.fixed<std::uint8_t>();
    if (opcode >= program_->opcode_base) {
      advance((opcode - program_->opcode_base) / program_->line_range);
      row_.line += program_->line_base + (opcode - program_->opcode_base) % program_->line_range;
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
        return advance((255 - program_->opcode_base) / program_->line_range);
      case Opcode::fixed_advance_pc:
        row_.offset += in_.fixed<std::uint16_t>();
        return;
      case Opcode::advance_line:
        row_.line += in_.signed_leb();
        return;
      case Opcode::set_file:
        row_.file = first_file_ + in_.unsigned_leb() - program_->first_file_number;
        return;
      default:
        for (char left = program_->operand_counts[opcode - 1]; left > 0; --left) in_.unsigned_leb();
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
          if (relocation->second.symbol >= symbols_.size()) throw std::runtime_error("a line's symbol is missing");
          const ElfFile::Symbol& symbol = symbols_[relocation->second.symbol];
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
    return program_->first_name + offset < names_.size() ? Cursor(names_, program_->first_name + offset).text() : "";
  }

  void advance(std::uint64_t instructions) { row_.offset += instructions * program_->instruction_length; }

  void add_row() {
    rows_.push_back(row_);
    if (row_.file >= table_.files.size()) rows_.back().line = 0;
  }

  void start_sequence() {
    row_ = {.file = first_file_, .line = 1};
    rows_.clear();
    section_.reset();
  }

  Cursor in_;
  std::string_view names_;
  const std::vector<ElfFile::Symbol>& symbols_;
  std::map<std::uint64_t, ElfFile::Relocation> relocations_;
  LineTable table_;

  const LineProgram* program_ = nullptr;
  std::size_t first_file_ = 0;

  LineTable::Row row_;
  std::vector<LineTable::Row> rows_;
  std::optional<std::size_t> section_;
};

}  // namespace

LineTable read_line_table(const Cubin& cubin) {
  LineTable table = LineMachine(cubin, ".debug_line").run(line_programs_in(cubin.elf().section(".debug_line")));
  std::vector<LineProgram> programs = line_programs_in(cubin.elf().section(".nv_debug_line_sass"));
  // Their files are sections. Only a linked cubin, which has several, names them.
  for (LineProgram& program : programs) {
    if (!program.files.empty()) continue;
    program.files.push_back({".nv_debug_ptx_txt"});
    program.first_file_number = 0;
  }
  LineTable of_ptx = LineMachine(cubin, ".nv_debug_line_sass").run(programs);
  for (const CompiledFile& file : of_ptx.files) {
    std::vector<std::string_view>& text = table.ptx_texts.emplace_back();
    for (const auto line : cubin.elf().section(file.path) | std::views::split('\0')) text.emplace_back(line);
  }
  table.ptx_rows_by_section = std::move(of_ptx.rows_by_section);
  return table;
}

}  // namespace lanescope
