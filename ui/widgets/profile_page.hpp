#pragma once

#include <QSplitter>

#include "ui/widgets/kernel_view.hpp"
#include "ui/widgets/list_entries.hpp"

namespace lanescope::ui {

// An open profile: its findings and its kernels, beside the kernel that is chosen.
class ProfilePage : public QSplitter {
 public:
  ProfilePage();

  // With `keep_place`, it stays on the kernel and line that it shows, if the new profile has them.
  void show_profile(std::shared_ptr<const OpenProfile> opened, bool keep_place = false);
  // To the place before or after this one among those that the user has been to.
  void walk_history(int step);
  void show_lists(bool shown) { widget(0)->setVisible(shown); }
  void ask_for_filter() { filter_->setFocus(); }
  [[nodiscard]] const Profile& profile() const { return opened_->profile; }
  [[nodiscard]] bool has_profile() const { return opened_ != nullptr; }
  [[nodiscard]] KernelView& kernel_view() const { return *kernel_view_; }
  // Goes to the finding that is chosen, or else the kernel's first, and returns its words as a note there.
  std::optional<Note> note_for_finding();

 private:
  void show_kernel(int row);
  void show_finding(int row);
  void show_place(const Note& place);
  void remember_place();
  [[nodiscard]] std::optional<Note> same_place_in(const Profile& newer) const;

  std::shared_ptr<const OpenProfile> opened_;
  std::vector<ListedFinding> listed_;
  BarList* findings_ = new BarList("Findings");
  BarList* kernels_ = new BarList("Kernels");
  QLineEdit* filter_ = new QLineEdit;
  std::vector<Note> history_;  // they have no text
  std::ptrdiff_t in_history_ = -1;
  KernelView* kernel_view_ = new KernelView;
};

}  // namespace lanescope::ui
