#pragma once

#include <QDialog>

#include "core/model/profile.hpp"

namespace lanescope::ui {

// Lists the sources that a profile holds, and saves a copy with those that stay ticked.
class SourcesDialog : public QDialog {
 public:
  SourcesDialog(Profile profile, QWidget* parent);

 private:
  Profile profile_;
};

}  // namespace lanescope::ui
