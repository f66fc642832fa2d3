#pragma once

#include <QComboBox>
#include <QTabBar>

#include "ui/export/picture.hpp"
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

 Q_SIGNALS:
  void selected_by_user();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* make_caption();
  void after_user_selection();
  void list_shapes();
  void show_source();
  void show_activity();

  std::unique_ptr<KernelScene> scene_;
  std::optional<std::uint32_t> shown_file_;
  QLabel* title_ = plain_label("Kernel name");
  QLabel* subtitle_ = plain_label("Kernel details");
  QComboBox* shapes_ = new QComboBox;
  Banner* notices_ = new Banner("Notices");
  QTabBar* tabs_ = new QTabBar;
  ListingView* source_ = new ListingView("Source");
  ListingView* sass_ = new ListingView("SASS");
  Canvas* activity_;
};

}  // namespace lanescope::ui
