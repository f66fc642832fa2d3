#pragma once

#include <QScrollBar>

#include "ui/basics/theme.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// Marks where in a listing the losses are.
class HeatScrollBar : public QScrollBar {
 public:
  void set_listing(const Listing* listing);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<double> heat_;  // by equal parts of the listing, up to 1
  Tint tint_ = Tint::neutral;
};

}  // namespace lanescope::ui
