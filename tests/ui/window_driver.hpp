#pragma once

#include <QTest>

#include "tests/support/workspace.hpp"
#include "ui/window/main_window.hpp"

namespace lanescope::test {

// Works the real window as a user does, with the mouse and the keyboard.
class WindowDriver : public Workspace {
 protected:
  void start();
  void start_with(const fs::path& profile);

  template <typename Widget = QWidget>
  [[nodiscard]] Widget& find(const QString& name = {}) const {
    auto* widget = window_->findChild<Widget*>(name);
    if (widget == nullptr) throw std::runtime_error("The window has no " + name.toStdString());
    return *widget;
  }
  [[nodiscard]] QAction& action(const QString& text) const;
  // Empty if the label is hidden.
  [[nodiscard]] std::string text_of(const QString& label) const;
  [[nodiscard]] std::string activity() const;
  // The labels of the rows that are selected or belong to the selection.
  [[nodiscard]] std::vector<std::string> marked_in(const QString& pane) const;

  static void wait_until(const std::function<bool()>& condition);
  void wait_for_profile() const;
  void click_action(const QString& text) const;
  void click_entry(const QString& list, const QString& title) const;
  void click_row(const QString& pane, const QString& label, Qt::KeyboardModifiers keys = {}) const;
  void follow_link(const std::string& text) const;
  void press(QKeyCombination keys) const;
  void drop(const fs::path& file) const;
  void type_into(const QString& field, const QString& text) const;
  void press_record() const;
  void choose_file(const fs::path& path) const;
  [[nodiscard]] QImage export_as(const fs::path& path) const;

  std::unique_ptr<ui::MainWindow> window_;
};

// The share of the picture's pixels that have this colour.
double share_of(const QImage& picture, const QColor& color);

}  // namespace lanescope::test
