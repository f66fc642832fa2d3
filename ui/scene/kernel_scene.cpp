#include "ui/scene/kernel_scene.hpp"

#include <format>

#include "core/analysis/kernel_filter.hpp"
#include "core/analysis/notices.hpp"
#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"
#include "ui/scene/register_marks.hpp"

namespace lanescope::ui {
namespace {

std::vector<std::uint32_t> notable_instructions(const KernelAnalysis& analysis, const Topic& topic) {
  std::vector<std::uint32_t> instructions;
  for (const Cause& cause : analysis.in(topic).diagnosis.causes) {
    if (topic.is_notable(cause.lost, analysis.counts.total())) instructions.push_back(cause.instruction);
  }
  return instructions;
}

}  // namespace

KernelScene::KernelScene(std::shared_ptr<const OpenProfile> opened, std::size_t kernel, SceneOptions options)
    : opened_(std::move(opened)),
      kernel_(kernel),
      options_(options),
      of_shape_(options.shape ? with_only_shape(profile().kernels[kernel], *options.shape) : Kernel()),
      analysis_(options.shape ? analysis_of_shape_.emplace(profile(), of_shape_) : opened_->survey.of(kernel)),
      marked_(notable_instructions(analysis_, row_topic_)),
      files_(files_of(counts_.kernel(), profile())),
      sass_(counts_, row_topic_, marked_) {
  listings_[Pane::sass] = &sass_;
  if (!counts_.kernel().code.ptx.lines.empty()) listings_[Pane::ptx] = &ptx_.emplace(counts_, row_topic_, marked_);
  if (!files_.empty()) show_file(files_.front());
  set_notes(profile().notes);
  if (!marked_.empty()) {
    select_line_of(marked_.front());
  } else if (counts_.total().ran()) {
    select_line_of(std::ranges::max(all_instructions(counts_.kernel()), {},
                                    [&](std::uint32_t i) { return badness(counts_.of(i), row_topic_); }));
  } else {
    activity_ = {title(), {}, std::nullopt, {"Not measured"}};
  }
}

QString KernelScene::title() const { return qt(short_name(kernel().symbol)); }

QString KernelScene::subtitle() const {
  QStringList parts{qt(describe_device(device())), qt(describe_launches(kernel())), qt(describe_blocks(kernel()))};
  if (counts_.total().ran() && topic().bar) parts += qt(topic().summary(counts_));
  if (const std::optional<KernelTime> time = KernelTime::of(kernel()))
    parts.insert(3, qt(time->describe(time->each)) + (kernel().launches() > 1 ? " each" : ""));
  QStringList lines{parts.join("  ·  "), qt(printable(describe_spread(counts_)))};
  // Only the exception is worth a line: it explains why the panel has no charts.
  if (!kernel().engines.left_to_cupti.empty()) lines += qt(printable(capitalised(describe_engines(kernel()))));
  lines.removeAll(QString());
  return lines.join('\n');
}

QStringList KernelScene::notices() const {
  QStringList notices;
  for (const std::string& notice : notices_about(profile(), std::span(&kernel_, 1))) notices += qt(notice);
  const auto unmeasured = std::ranges::count(opened_->survey.kernels(), false,
                                             [&](std::size_t each) { return opened_->survey.total_of(each).ran(); });
  if (unmeasured > (counts_.total().ran() ? 0 : 1)) {
    notices += qt(std::format("Not measured at all: {} in the list of kernels.", counted(unmeasured, "kernel")));
  }
  if (source_ == nullptr) return notices;
  if (const auto local = opened_->local_sources.find(source_->file()); local != opened_->local_sources.end()) {
    notices +=
        qt(std::format("This source is not in the profile. {} is shown, which may differ from what was compiled.",
                       local->second.string()));
  }
  if (const std::optional<std::string> notice = notice_about(profile().sources[source_->file()]))
    notices += qt(*notice);
  return notices;
}

void KernelScene::set_look(const Look& look) {
  look_ = look;
  for (Listing* listing : listings()) listing->set_look(look_);
  place_callouts();
  reveal_selection();
}

Pane KernelScene::active_pane() const {
  for (const PaneKind& kind : all_panes) {
    if (listings_[kind.pane] != nullptr && listings_[kind.pane]->current) return kind.pane;
  }
  return source_ != nullptr ? Pane::source : Pane::sass;
}

void KernelScene::set_notes(const std::vector<Note>& all) {
  notes_.clear();
  std::ranges::copy_if(all, std::back_inserter(notes_), [&](const Note& note) { return note.kernel == kernel_; });
  place_callouts();
}

void KernelScene::place_callouts() {
  for (Listing* listing : listings()) {
    listing->callouts.clear();
    listing->callout_lanes = 0;
  }
  for (int number = 1; const Note& note : notes_) {
    if (!note.file) sass_.add_callout(sass_.rows_of(note.from, note.to), number);
    if (source_ != nullptr && note.file == source_->file()) {
      source_->add_callout(source_->rows_of(note.from, note.to), number);
    }
    ++number;
  }
}

QString KernelScene::describe_place(const Note& note) const {
  const auto label = [&](std::uint32_t at) {
    return note.file ? QString::number(at) : qt(std::format("{:04x}", kernel().code.offsets[at]));
  };
  return (note.file ? qt(profile().sources[*note.file].short_path) + ':' : "SASS ") + label(note.from) +
         (note.to == note.from ? "" : "–" + label(note.to));
}

std::optional<Note> KernelScene::selected_place() const {
  const auto kernel = static_cast<std::uint32_t>(kernel_);
  if (source_ != nullptr && source_->current) {
    const RowRange rows = source_->selection();
    return Note{kernel, source_->file(), source_->place_of(rows.first).line, source_->place_of(rows.last()).line};
  }
  const Listing& code = *listings_[active_pane()];
  const std::vector<std::uint32_t> instructions = code.instructions_in(code.selection());
  if (instructions.empty()) return std::nullopt;
  return Note{kernel, std::nullopt, instructions.front(), instructions.back()};
}

void KernelScene::select_row(Pane pane, int row, bool extend) {
  pane == Pane::source ? select_lines(row, extend) : select_code(*listings_[pane], row, extend);
}

void KernelScene::select_lines(int row, bool extend) {
  const int anchor = extend ? source_->anchor.value_or(row) : row;
  mark_lines({std::min(row, anchor), std::abs(row - anchor) + 1});
  source_->current = row;
  source_->anchor = anchor;
  describe_selection(describe_place(selected_place().value()), source_->instructions_in(source_->selection()));
  if (const Line* line = source_->line_at(row); line != nullptr && anchor == row)
    activity_.inlined_at = call_site_links(profile(), counts_, *line);
}

void KernelScene::select_code(Listing& listing, int row, bool extend) {
  const int anchor = extend ? listing.anchor.value_or(row) : row;
  const std::vector<std::uint32_t> alone = listing.instructions_in({row, anchor == row ? 1 : 0});
  const std::vector<Place> chain = alone.empty() ? std::vector<Place>() : chain_of(kernel().code, alone.front());
  // Stay in the file that is shown, if the instruction passes through it.
  if (!chain.empty() && !std::ranges::contains(chain, source_->file(), &Place::file)) show_file(file_of(alone.front()));
  mark_lines(chain.empty() ? RowRange() : RowRange{source_->row_of(alone.front()).value(), 1});
  listing.current = row;
  listing.anchor = anchor;
  for (Listing* other : listings()) {
    if (other != &listing && other != source_.get())
      other->related = other->rows_holding(listing.instructions_in(listing.selection()));
  }

  const std::optional<Note> range = anchor == row ? std::nullopt : selected_place();
  describe_selection(
      range ? describe_place(*range) : (listing.label(row) + ' ' + listing.text(row)).section("//", 0, 0).simplified(),
      listing.instructions_in(listing.selection()));
  if (chain.empty()) return;
  const std::vector<Link> links = chain_links(profile(), kernel().code, alone.front());
  activity_.written_at = {links.front()};
  activity_.inlined_at = {links.begin() + 1, links.end()};
}

void KernelScene::select_at(const Note& place) {
  if (!place.file) return select_row(Pane::sass, sass_.rows_of(place.from, place.to).first);
  show_file(*place.file);
  select_row(Pane::source, std::min(source_->row_from(place.from), source_->size() - 1));
}

void KernelScene::follow(const Link& link) {
  const Place* place = std::get_if<Place>(&link.target);
  if (place == nullptr) return select_line_of(std::get<std::uint32_t>(link.target));
  select_at({.file = place->file, .from = place->line});
}

void KernelScene::mark_register(int row, int letter) {
  sass_.marks = register_marks(sass_, kernel().code, row, letter);
  if (sass_.marks.empty()) return;
  sass_.related.assign_range(sass_.marks | std::views::keys);
  for (const int each : sass_.related) sass_.folds.open(each);
}

void KernelScene::seek(const QString& text) {
  sought_ = text;
  for (Listing* listing : listings()) listing->sought = text;
}

void KernelScene::step_through_code() {
  for (Listing* listing : listings()) {
    if (listing != source_.get()) listing->step_through_related();
  }
  reveal_selection();
}

void KernelScene::select_line_of(std::uint32_t instruction) {
  if (kernel().code.location[instruction] != no_location) {
    show_file(file_of(instruction));
    select_row(Pane::source, source_->row_of(instruction).value());
  } else if (const std::optional<int> row = sass_.row_of(instruction)) {
    select_row(Pane::sass, *row);
  }
}

std::uint32_t KernelScene::file_of(std::uint32_t instruction) const {
  const Code& code = kernel().code;
  const std::uint32_t outermost = chain_of(code, instruction).back().file;
  if (options_.inlining == Inlining::callers && !is_library_header(profile().sources[outermost].path)) return outermost;
  return own_place_of(code, instruction, profile()).value().file;
}

void KernelScene::select_worst_in(std::uint32_t file, std::uint32_t from, std::uint32_t to) {
  show_file(file);
  const Line* worst = nullptr;
  for (const Line& line : source_->lines()) {
    if (line.place->line < from || line.place->line > to) continue;
    const auto rank = [&](const Line& each) {
      return std::tuple(source_->is_cause(source_->row_from(each.place->line)), !each.repeats_others,
                        badness(each.counts, row_topic_));
    };
    if (worst == nullptr || rank(line) > rank(*worst)) worst = &line;
  }
  if (worst != nullptr) return select_row(Pane::source, source_->row_from(worst->place->line));
  mark_lines({});
  describe_selection(title(), all_instructions(kernel()));
}

void KernelScene::show_file(std::uint32_t file) {
  if (source_ != nullptr && source_->file() == file) return;
  source_ = std::make_unique<SourceListing>(profile(), counts_, file, options_.inlining, row_topic_, marked_);
  listings_[Pane::source] = source_.get();
  source_->set_look(look_);
  source_->sought = sought_;
  place_callouts();
}

void KernelScene::mark_lines(RowRange source_rows) {
  for (Listing* listing : listings()) {
    listing->current = listing->anchor = listing->stepped_to = std::nullopt;
    listing->related.clear();
    listing->marks.clear();
  }
  if (source_rows.count == 0) return;
  for (int row = source_rows.first; row <= source_rows.last(); ++row) source_->related.push_back(row);
  const std::vector<std::uint32_t> instructions = source_->instructions_in(source_rows);
  for (Listing* listing : listings()) {
    if (listing != source_.get()) listing->related = listing->rows_holding(instructions);
  }
}

void KernelScene::describe_selection(const QString& title, std::span<const std::uint32_t> instructions) {
  reveal_selection();
  activity_ = {title, {}, std::nullopt, {"This kernel has no code here"}};
  if (instructions.empty()) return;
  const std::optional<Counts>& counts = activity_.counts = counts_.of(instructions);
  activity_.topic = &row_topic_;
  activity_.explanation = analysis_.explain(row_topic_, instructions);
  if (row_topic_.whole(*counts) == 0) return;
  activity_.context = qt(std::format("{}, {} of the kernel", row_topic_.describe_whole(*counts),
                                     percent(row_topic_.share(*counts, counts_.total()), 1)));
}

void KernelScene::reveal_selection() {
  for (Listing* listing : listings()) {
    if (const std::optional<int> row = listing->focus()) listing->folds.open(*row);
  }
}

}  // namespace lanescope::ui
