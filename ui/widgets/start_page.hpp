#pragma once

#include <QAction>
#include <filesystem>

#include "ui/basics/banner.hpp"

namespace lanescope::ui {

class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage(QAction* record, QAction* open);

  // Why recording is off, or what it would lack.
  void show_system_notice(const QString& notice) { system_notice_->show_message(notice); }

 Q_SIGNALS:
  void example_chosen(const std::filesystem::path& path);

 private:
  Banner* system_notice_ = new Banner("System notice");
};

}  // namespace lanescope::ui
