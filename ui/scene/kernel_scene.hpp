#pragma once

#include "core/analysis/descriptions.hpp"
#include "core/causes/explanation.hpp"
#include "ui/scene/open_profile.hpp"
#include "ui/scene/sass_listing.hpp"
#include "ui/scene/source_listing.hpp"

namespace lanescope::ui {

// What the panel under the panes says about the selection.
struct Activity {
  QString title;
  QString context;               // its share of the kernel
  std::optional<Counts> counts;  // none: there is no code here
  Explanation explanation;
  std::vector<Link> written_at;  // an instruction's line
  std::vector<Link> inlined_at;
  Topic topic = Topic::threads;
};

// Where nothing is lost, the hottest code is the most worth looking at.
using Badness = std::pair<std::uint64_t, std::uint64_t>;
inline Badness badness(const Counts& counts, Topic topic) {
  return {topic == Topic::threads ? counts.weighted_lost() : counts.lost(topic), counts.whole(topic)};
}

struct SceneOptions {
  std::optional<std::size_t> shape;  // none: all, summed
  Inlining inlining = Inlining::own;
  Topic topic = Topic::threads;
};

// One kernel as it is shown: its two listings and what is selected in them. The window and the export both draw this.
class KernelScene {
 public:
  // It starts on the kernel's largest cause, or else its hottest line.
  KernelScene(std::shared_ptr<const OpenProfile> opened, std::size_t kernel, SceneOptions options = {});

  [[nodiscard]] const std::shared_ptr<const OpenProfile>& opened() const { return opened_; }
  [[nodiscard]] const SceneOptions& options() const { return options_; }

  [[nodiscard]] const Profile& profile() const { return opened_->profile; }
  [[nodiscard]] std::size_t kernel_index() const { return kernel_; }
  [[nodiscard]] const Kernel& kernel() const { return counts_.kernel(); }
  [[nodiscard]] const KernelCounts& counts() const { return counts_; }
  [[nodiscard]] const Device& device() const { return profile().devices[profile().kernels[kernel_].device]; }
  [[nodiscard]] QString title() const;
  [[nodiscard]] QString subtitle() const;
  [[nodiscard]] QStringList notices() const;

  [[nodiscard]] const std::vector<std::uint32_t>& files() const { return files_; }
  [[nodiscard]] const SourceListing* source() const { return source_.get(); }  // null without line information
  [[nodiscard]] const SassListing& sass() const { return sass_; }
  [[nodiscard]] const Activity& activity() const { return activity_; }

  void set_look(const Look& look);
  void open_fold(const Listing& listing, int row) {
    (&listing == &sass_ ? static_cast<Listing&>(sass_) : *source_).folds.open(row);
  }
  // The rows on the other side that belong to these, in order.
  [[nodiscard]] std::vector<int> sass_rows_of(RowRange source_rows) const;
  [[nodiscard]] std::vector<int> source_rows_of(int sass_row) const;

  // Those of this kernel. A note's number is its place here, from 1.
  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }
  void set_notes(const std::vector<Note>& all);
  [[nodiscard]] QString describe_place(const Note& note) const;
  // Where a note on the selection would stand.
  [[nodiscard]] std::optional<Note> selected_place() const;

  // Each selects the matching rows on the other side too. With `extend`, all from where the selection began.
  void select_source_row(int row, bool extend = false);
  void select_sass_row(int row, bool extend = false);
  // Shows the next stretch of the selected line's SASS.
  void step_through_sass();
  // In the user's own code, or the instruction itself if it has no line.
  void select_line_of(std::uint32_t instruction);
  void select_at(const Note& place);
  void follow(const Link& link);
  // Shows this file, and selects the worst of its lines in the range.
  void select_worst_in(std::uint32_t file, std::uint32_t from = 0, std::uint32_t to = UINT32_MAX);

 private:
  [[nodiscard]] std::uint32_t file_of(std::uint32_t instruction) const;
  void show_file(std::uint32_t file);
  void mark_lines(RowRange source_rows);
  void place_callouts();
  void describe_selection(const QString& title, std::span<const std::uint32_t> instructions);
  void reveal_selection();
  [[nodiscard]] std::vector<Listing*> listings();

  std::shared_ptr<const OpenProfile> opened_;
  std::size_t kernel_;
  SceneOptions options_;
  Kernel of_shape_;
  std::optional<KernelAnalysis> analysis_of_shape_;
  const KernelAnalysis& analysis_;
  const KernelCounts& counts_ = analysis_.counts;
  Topic row_topic_ = options_.topic == Topic::launch ? Topic::threads : options_.topic;
  std::vector<std::uint32_t> marked_;  // the instructions of the notable causes
  std::vector<std::uint32_t> files_;
  std::unique_ptr<SourceListing> source_;
  SassListing sass_;
  Look look_;
  Activity activity_;
  std::vector<Note> notes_;
};

}  // namespace lanescope::ui
