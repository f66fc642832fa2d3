#pragma once

#include <QStackedWidget>

#include "ui/comparing/comparison_page.hpp"
#include "ui/recording/recording_page.hpp"
#include "ui/widgets/profile_page.hpp"
#include "ui/widgets/start_page.hpp"

namespace lanescope::ui {

// The middle of the window: one of its pages, under a banner for errors.
class Pages : public QWidget {
  Q_OBJECT

 public:
  // The start page has buttons for these actions.
  Pages(QAction* record, QAction* open);

  void show_page(QWidget* page);
  [[nodiscard]] bool is_shown(const QWidget* page) const { return stack_->currentWidget() == page; }
  // These actions are enabled only while one of these pages is shown.
  void offer_on(const QList<const QWidget*>& pages, const QList<QAction*>& actions) const;
  // It stays until the page changes.
  void show_error(const QString& message);

  [[nodiscard]] KernelView& kernel_view() const { return profile->kernel_view(); }
  [[nodiscard]] std::shared_ptr<const KernelScene> scene() const { return kernel_view().scene(); }

  StartPage* const start;
  RecordingPage* const recording = new RecordingPage;
  ProfilePage* const profile = new ProfilePage;
  ComparisonPage* const comparison = new ComparisonPage;

 Q_SIGNALS:
  void page_shown(const QWidget* page);
  // For the status bar. An empty message clears it.
  void status_changed(const QString& message);

 private:
  Banner* error_ = new Banner("Error");
  QStackedWidget* stack_ = new QStackedWidget;
};

}  // namespace lanescope::ui
