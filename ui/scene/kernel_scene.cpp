#include "ui/scene/kernel_scene.hpp"

#include <fmt/core.h>

#include "common/symbol_names.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "core/analysis/notices.hpp"
#include "core/support/text.hpp"

namespace lanescope::ui {
namespace {

// Where nothing is lost, the hottest code is the most worth looking at.
std::pair<std::uint64_t, std::uint64_t> badness(const Counts& counts) {
  return {counts.weighted_lost(), counts.slots()};
}

std::vector<std::uint32_t> notable_instructions(const Causes& causes, const KernelCounts& counts) {
  std::vector<std::uint32_t> instructions;
  for (const Cause& cause : causes.all()) {
    if (is_notable(cause, counts)) instructions.push_back(cause.instruction);
  }
  return instructions;
}

}  // namespace

KernelScene::KernelScene(std::shared_ptr<const OpenProfile> opened, std::size_t kernel, SceneOptions options)
    : opened_(std::move(opened)),
      kernel_(kernel),
      options_(options),
      of_shape_(options.shape ? with_only_shape(profile().kernels[kernel], *options.shape) : Kernel()),
      counts_(options.shape ? of_shape_ : profile().kernels[kernel]),
      causes_(counts_),
      marked_(notable_instructions(causes_, counts_)),
      files_(files_of(counts_.kernel(), profile())),
      sass_(counts_, marked_) {
  if (!files_.empty()) show_file(files_.front());
  if (!marked_.empty()) {
    select_line_of(marked_.front());
  } else if (counts_.total().ran()) {
    select_line_of(std::ranges::max(all_instructions(counts_.kernel()), {},
                                    [&](std::uint32_t i) { return badness(counts_.of(i)); }));
  } else {
    activity_ = {title(), {}, std::nullopt, {"Not measured"}};
  }
}

QString KernelScene::title() const { return qt(short_name(kernel().symbol)); }

QString KernelScene::subtitle() const {
  QStringList parts{qt(describe_device(profile().devices[kernel().device])), qt(describe_launches(kernel())),
                    qt(describe_blocks(kernel()))};
  if (counts_.total().ran()) parts += qt(describe_efficiency(counts_));
  return parts.join("  ·  ");
}

QStringList KernelScene::notices() const {
  QStringList notices;
  for (const std::string& notice : notices_about(profile(), std::span(&kernel_, 1))) notices += qt(notice);
  if (opened_->unmeasured_kernels > (counts_.total().ran() ? 0 : 1)) {
    notices += qt(fmt::format("Not measured at all: {}, at the end of the list of kernels.",
                              counted(opened_->unmeasured_kernels, "kernel")));
  }
  if (source_ == nullptr) return notices;
  if (const std::optional<std::string> notice = notice_about(profile().sources[source_->file()]))
    notices += qt(*notice);
  return notices;
}

void KernelScene::select_source_row(int row) {
  mark_line(row);
  source_->current = row;
  const Line* line = source_->line_at(row);
  describe_selection(qt(describe(source_->place_of(row), profile())),
                     line == nullptr ? std::span<const std::uint32_t>() : line->instructions);
}

void KernelScene::select_sass_row(int row) {
  const std::optional<std::uint32_t> instruction = sass_.instruction_at(row);
  const std::vector<Place> chain = instruction ? chain_of(kernel().code, *instruction) : std::vector<Place>();
  std::optional<int> source_row;
  if (!chain.empty()) {
    // Stay in the file that is shown, if the instruction passes through it.
    if (std::ranges::count(chain, source_->file(), &Place::file) == 0) show_file(file_of(*instruction));
    source_row = source_->row_of(*instruction);
  }
  mark_line(source_row);
  sass_.current = row;

  QStringList places;
  for (const Place& place : chain) places += qt(describe(place, profile()));
  describe_selection((sass_.label(row) + ' ' + sass_.text(row)).section("//", 0, 0).simplified(),
                     std::span(instruction ? &*instruction : nullptr, instruction ? 1 : 0),
                     places.join(", inlined at "));
}

void KernelScene::select_line_of(std::uint32_t instruction) {
  if (kernel().code.location[instruction] != no_location) {
    show_file(file_of(instruction));
    select_source_row(source_->row_of(instruction).value());
  } else if (const std::optional<int> row = sass_.row_of(instruction)) {
    select_sass_row(*row);
  }
}

std::uint32_t KernelScene::file_of(std::uint32_t instruction) const {
  const Code& code = kernel().code;
  const std::uint32_t outermost = chain_of(code, instruction).back().file;
  if (options_.inlining == Inlining::callers && !is_library_header(profile().sources[outermost].path)) return outermost;
  return code.locations[own_location_of(code, instruction, profile())].file;
}

void KernelScene::select_worst_in(std::uint32_t file, std::uint32_t from, std::uint32_t to) {
  show_file(file);
  const Line* worst = nullptr;
  for (const Line& line : source_->lines()) {
    if (line.place->line < from || line.place->line > to) continue;
    const auto rank = [&](const Line& each) {
      return std::tuple(source_->is_cause(source_->row_from(each.place->line)), !each.repeats_others,
                        badness(each.counts));
    };
    if (worst == nullptr || rank(line) > rank(*worst)) worst = &line;
  }
  if (worst != nullptr) return select_source_row(source_->row_from(worst->place->line));
  mark_line(std::nullopt);
  describe_selection(title(), all_instructions(kernel()));
}

void KernelScene::show_file(std::uint32_t file) {
  if (source_ == nullptr || source_->file() != file)
    source_ = std::make_unique<SourceListing>(profile(), counts_, file, options_.inlining, marked_);
}

void KernelScene::mark_line(std::optional<int> source_row) {
  sass_.current.reset();
  sass_.related.clear();
  if (source_ == nullptr) return;
  source_->current.reset();
  source_->related.clear();
  if (!source_row) return;
  source_->related = {*source_row};
  if (const Line* line = source_->line_at(*source_row)) {
    for (const std::uint32_t instruction : line->instructions) {
      if (const std::optional<int> row = sass_.row_of(instruction)) sass_.related.push_back(*row);
    }
  }
}

void KernelScene::describe_selection(const QString& title, std::span<const std::uint32_t> instructions,
                                     const QString& inlined_at) {
  activity_ = {title, inlined_at, std::nullopt, {"This kernel has no code here"}};
  if (instructions.empty()) return;
  const std::optional<Counts>& counts = activity_.counts = counts_.of(instructions);
  activity_.explanation = explain(profile(), counts_, causes_, instructions);
  if (!counts->ran()) return;
  const QString share = qt(counted(counts->warp_instructions(), "warp instruction") + ", " +
                           percent(counts->share_of(counts_.total()), 1) + " of the kernel");
  activity_.context = inlined_at.isEmpty() ? share : share + "  ·  " + inlined_at;
}

}  // namespace lanescope::ui
