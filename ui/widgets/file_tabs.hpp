#pragma once

#include <QComboBox>
#include <QTabBar>

#include "core/model/profile.hpp"

namespace lanescope::ui {

// Chooses one of a kernel's source files: with a tab for each, or from a list where they are too many for that.
class FileTabs : public QWidget {
  Q_OBJECT

 public:
  FileTabs();

  // Neither sends a signal.
  void list(const std::vector<std::uint32_t>& files, const Profile& profile);
  void mark(std::uint32_t file);

 Q_SIGNALS:
  void chosen(std::uint32_t file);

 private:
  std::vector<std::uint32_t> files_;
  QTabBar* tabs_ = new QTabBar;
  QComboBox* list_ = new QComboBox;
};

}  // namespace lanescope::ui
