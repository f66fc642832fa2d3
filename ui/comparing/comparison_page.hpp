#pragma once

#include <QSplitter>

#include "ui/basics/canvas.hpp"
#include "ui/comparing/comparison_scene.hpp"
#include "ui/widgets/bar_list.hpp"
#include "ui/widgets/listing_view.hpp"

namespace lanescope::ui {

// Two profiles side by side: their kernels, beside the one that is chosen.
class ComparisonPage : public QSplitter {
  Q_OBJECT

 public:
  ComparisonPage();

  // It starts on this kernel of the later profile, if that has changed, and otherwise on the one that changed most.
  void show_comparison(const std::shared_ptr<const OpenComparison>& opened, const Kernel* wanted);
  void show_topic(const Topic& topic) { show_kernel(scene_->opened, kernels_->marked(), &topic); }
  // After the selection or the code's font has changed.
  void refresh_panes();
  [[nodiscard]] const ComparisonScene& scene() const { return *scene_; }

 Q_SIGNALS:
  void topic_shown(const lanescope::Topic* topic);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_kernel(std::shared_ptr<const OpenComparison> opened, int number, const Topic* topic = nullptr);
  void select_row(Side side, int row);
  void lay_out_summary();

  std::unique_ptr<ComparisonScene> scene_;
  BarList* kernels_ = new BarList("Changes");
  Canvas* summary_;
  Both<ListingView*> panes_{new ListingView("Before"), new ListingView("After")};
};

}  // namespace lanescope::ui
