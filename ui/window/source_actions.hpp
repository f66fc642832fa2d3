#pragma once

#include <QMenu>

#include "ui/window/pages.hpp"
#include "ui/window/preferences.hpp"

namespace lanescope::ui {

// What the user can do with the source file that is shown: edit it, or say where it is on this machine.
class SourceActions : public QObject {
 public:
  SourceActions(Pages& pages, Preferences& preferences);

  void add_to(QMenu& menu);

 private:
  void edit();
  void locate();
  void read_sources_again();

  Pages& pages_;
  Preferences& preferences_;
};

}  // namespace lanescope::ui
