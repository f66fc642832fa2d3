#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QTabBar>

#include "ui/export/picture.hpp"
#include "ui/widgets/activity_view.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/canvas.hpp"
#include "ui/widgets/listing_view.hpp"

namespace lanescope::ui {

// One kernel: its caption, source and SASS side by side, and the selection's thread activity.
class KernelView : public QWidget {
  Q_OBJECT

 public:
  KernelView();

  void show_scene(std::unique_ptr<KernelScene> scene);
  [[nodiscard]] const KernelScene* scene() const { return scene_.get(); }
  [[nodiscard]] QImage picture() const;
  [[nodiscard]] Inlining inlining() const { return at_callers_->isChecked() ? Inlining::callers : Inlining::own; }

 Q_SIGNALS:
  void selected_by_user();

 private:
  QWidget* make_caption();
  void after_user_selection();
  void list_shapes();
  void show_source();
  void apply_options();

  std::unique_ptr<KernelScene> scene_;
  std::optional<std::uint32_t> shown_file_;
  QLabel* title_ = plain_label("Kernel name");
  QLabel* subtitle_ = plain_label("Kernel details");
  QComboBox* shapes_ = new QComboBox;
  QCheckBox* at_callers_ = new QCheckBox("&Inlined code at its calls");
  Banner* notices_ = new Banner("Notices");
  QTabBar* tabs_ = new QTabBar;
  ListingView* source_ = new ListingView("Source");
  ListingView* sass_ = new ListingView("SASS");
  ActivityView* activity_ = new ActivityView;
};

}  // namespace lanescope::ui
