#pragma once

#include <ranges>

#include "core/analysis/descriptions.hpp"
#include "ui/scene/open_profile.hpp"
#include "ui/scene/panes.hpp"
#include "ui/scene/ptx_listing.hpp"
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
  const Topic* topic = &main_topic();
};

// Where nothing is lost, the hottest code is the most worth looking at.
using Badness = std::pair<std::uint64_t, std::uint64_t>;
inline Badness badness(const Counts& counts, const Topic& topic) {
  return {topic.ranked_loss(counts), topic.whole(counts)};
}

struct SceneOptions {
  std::optional<std::size_t> shape;  // none: all, summed
  Inlining inlining = Inlining::own;
  const Topic* topic = &main_topic();
};

// The positions that are shown of each pane. A picture leaves out a pane that has none.
using Frame = PerPane<RowRange>;

// One kernel as it is shown: a listing for each pane, and what is selected in them. The window and the export both draw
// this.
class KernelScene {
 public:
  // It starts on the kernel's largest cause, or else its hottest line.
  KernelScene(std::shared_ptr<const OpenProfile> opened, std::size_t kernel, SceneOptions options = {});

  [[nodiscard]] const std::shared_ptr<const OpenProfile>& opened() const { return opened_; }
  [[nodiscard]] const SceneOptions& options() const { return options_; }
  [[nodiscard]] const Topic& topic() const { return *options_.topic; }

  [[nodiscard]] const Profile& profile() const { return opened_->profile; }
  [[nodiscard]] std::size_t kernel_index() const { return kernel_; }
  [[nodiscard]] const Kernel& kernel() const { return counts_.kernel(); }
  [[nodiscard]] const KernelCounts& counts() const { return counts_; }
  [[nodiscard]] const Device& device() const { return profile().devices[profile().kernels[kernel_].device]; }
  [[nodiscard]] QString title() const;
  [[nodiscard]] QString subtitle() const;
  [[nodiscard]] QStringList notices() const;

  [[nodiscard]] const std::vector<std::uint32_t>& files() const { return files_; }
  // Null if the kernel has nothing for that pane, as for the source without line information.
  [[nodiscard]] const Listing* listing(Pane pane) const { return listings_[pane]; }
  [[nodiscard]] const SourceListing* source() const { return source_.get(); }
  [[nodiscard]] const SassListing& sass() const { return sass_; }
  // The one that holds the selection.
  [[nodiscard]] Pane active_pane() const;
  [[nodiscard]] const Activity& activity() const { return activity_; }

  void set_look(const Look& look);
  void open_fold(Pane pane, int row) { listings_[pane]->folds.open(row); }

  // Those of this kernel. A note's number is its place here, from 1.
  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }
  void set_notes(const std::vector<Note>& all);
  [[nodiscard]] QString describe_place(const Note& note) const;
  // Where a note on the selection would stand.
  [[nodiscard]] std::optional<Note> selected_place() const;

  // It marks the matching rows of the other panes too. With `extend`, it selects all from where the selection began.
  void select_row(Pane pane, int row, bool extend = false);
  // If a register stands at this letter of the SASS.
  void mark_register(int row, int letter);
  // It is marked in all panes.
  void seek(const QString& text);
  // Shows the next stretch of the selected line's code.
  void step_through_code();
  // In the user's own code, or the instruction itself if it has no line.
  void select_line_of(std::uint32_t instruction);
  void select_at(const Note& place);
  void follow(const Link& link);
  // Shows this file, and selects the worst of its lines in the range.
  void select_worst_in(std::uint32_t file, std::uint32_t from = 0, std::uint32_t to = UINT32_MAX);

 private:
  [[nodiscard]] std::uint32_t file_of(std::uint32_t instruction) const;
  void select_lines(int row, bool extend);
  void select_code(Listing& listing, int row, bool extend);
  void show_file(std::uint32_t file);
  void mark_lines(RowRange source_rows);
  void place_callouts();
  void describe_selection(const QString& title, std::span<const std::uint32_t> instructions);
  void reveal_selection();
  [[nodiscard]] auto listings() const {
    return listings_ | std::views::filter([](const Listing* listing) { return listing != nullptr; });
  }

  std::shared_ptr<const OpenProfile> opened_;
  std::size_t kernel_;
  SceneOptions options_;
  Kernel of_shape_;
  std::optional<KernelAnalysis> analysis_of_shape_;
  const KernelAnalysis& analysis_;
  const KernelCounts& counts_ = analysis_.counts;
  const Topic& row_topic_ = on_rows(options_.topic);
  std::vector<std::uint32_t> marked_;  // the instructions of the notable causes
  std::vector<std::uint32_t> files_;
  std::unique_ptr<SourceListing> source_;
  std::optional<PtxListing> ptx_;
  SassListing sass_;
  PerPane<Listing*> listings_{};
  Look look_;
  QString sought_;
  Activity activity_;
  std::vector<Note> notes_;
};

}  // namespace lanescope::ui
