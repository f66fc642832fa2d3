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

}  // namespace

KernelScene::KernelScene(std::shared_ptr<const OpenProfile> opened, std::size_t kernel,
                         std::optional<std::size_t> shape)
    : opened_(std::move(opened)),
      kernel_(kernel),
      shape_(shape),
      of_shape_(shape ? with_only_shape(profile().kernels[kernel], *shape) : Kernel()),
      counts_(shape ? of_shape_ : profile().kernels[kernel]),
      files_(files_of(counts_.kernel(), profile())),
      sass_(counts_) {
  if (!files_.empty()) show_file(files_.front());
  describe_selection(title(), counts_.total());
  const std::vector<Line> lines = own_lines(counts_, profile());
  const auto worst = std::ranges::max_element(lines, {}, [](const Line& line) { return badness(line.counts); });
  if (worst != lines.end()) select(*worst);
}

QString KernelScene::title() const { return qt(short_name(kernel().symbol)); }

QString KernelScene::subtitle() const {
  QStringList parts{qt(describe_device(profile().devices[kernel().device])), qt(describe_launches(kernel())),
                    qt(describe_blocks(kernel()))};
  if (counts_.total().ran()) parts += qt(describe_efficiency(counts_.total()));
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
  describe_selection(qt(describe(source_->place_of(row), profile())), source_->counts(row));
}

void KernelScene::select_sass_row(int row) {
  const std::optional<std::uint32_t> instruction = sass_.instruction_at(row);
  const std::vector<Place> chain = instruction ? chain_of(kernel().code, *instruction) : std::vector<Place>();
  std::optional<int> source_row;
  if (!chain.empty()) {
    // Stay in the file that is shown, if the instruction passes through it.
    auto place = std::ranges::find(chain, source_->file(), &Place::file);
    if (place == chain.end()) place = chain.begin();
    show_file(place->file);
    source_row = source_->row_from(place->line);
  }
  mark_line(source_row);
  sass_.current = row;

  QStringList places;
  for (const Place& place : chain) places += qt(describe(place, profile()));
  describe_selection((sass_.label(row) + ' ' + sass_.text(row)).simplified(), sass_.counts(row),
                     places.join(", inlined at "));
}

void KernelScene::select(const Line& line) {
  if (line.place) {
    show_file(line.place->file);
    return select_source_row(source_->row_from(line.place->line));
  }
  const auto worst = std::ranges::max(line.instructions, {}, [&](std::uint32_t i) { return badness(counts_.of(i)); });
  if (const std::optional<int> row = sass_.row_of(worst)) select_sass_row(*row);
}

void KernelScene::select_worst_in(std::uint32_t file, std::uint32_t from, std::uint32_t to) {
  show_file(file);
  const Line* worst = nullptr;
  for (const Line& line : source_->lines()) {
    if (line.place->line < from || line.place->line > to) continue;
    const auto rank = [](const Line& each) { return std::pair(!each.repeats_others, badness(each.counts)); };
    if (worst == nullptr || rank(line) > rank(*worst)) worst = &line;
  }
  if (worst != nullptr) return select(*worst);
  mark_line(std::nullopt);
  describe_selection(title(), counts_.total());
}

void KernelScene::show_file(std::uint32_t file) {
  if (source_ == nullptr || source_->file() != file)
    source_ = std::make_unique<SourceListing>(profile(), counts_, file);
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

void KernelScene::describe_selection(const QString& title, const std::optional<Counts>& counts,
                                     const QString& inlined_at) {
  activity_ = {title, inlined_at, counts, {"This kernel has no code here"}};
  if (!counts) return;
  activity_.explanation = explain(*counts, kernel());
  if (!counts->ran()) return;
  const QString share = qt(counted(counts->warp_instructions(), "warp instruction") + ", " +
                           percent(counts->share_of(counts_.total()), 1) + " of the kernel");
  activity_.context = inlined_at.isEmpty() ? share : share + "  ·  " + inlined_at;
}

}  // namespace lanescope::ui
