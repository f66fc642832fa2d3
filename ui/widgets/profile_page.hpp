#pragma once

#include <QSplitter>

#include "ui/widgets/bar_list.hpp"
#include "ui/widgets/kernel_view.hpp"

namespace lanescope::ui {

// An open profile: its findings and its kernels, beside the kernel that is chosen.
class ProfilePage : public QSplitter {
 public:
  ProfilePage();

  void show_profile(std::shared_ptr<const OpenProfile> opened);
  [[nodiscard]] bool has_profile() const { return opened_ != nullptr; }
  [[nodiscard]] KernelView& kernel_view() const { return *kernel_view_; }
  // Goes to the finding that is chosen, or else the kernel's first, and returns its words as a note there.
  std::optional<Note> note_for_finding();

 private:
  void show_kernel(int row);
  void show_finding(int row);

  std::shared_ptr<const OpenProfile> opened_;
  BarList* findings_ = new BarList("Findings");
  BarList* kernels_ = new BarList("Kernels");
  KernelView* kernel_view_ = new KernelView;
};

}  // namespace lanescope::ui
