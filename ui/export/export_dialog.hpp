#pragma once

#include <QComboBox>
#include <QDialog>
#include <QSpinBox>

#include "ui/export/framing.hpp"
#include "ui/widgets/banner.hpp"

namespace lanescope::ui {

// Shows the picture as it will be, and saves or copies it. The scene must outlive it.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(const KernelScene& scene, const Frame& visible, QWidget* parent);

 Q_SIGNALS:
  void exported(const QString& message);

 private:
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] Theme theme() const;
  void show_preview();
  void choose_file();
  // Shows what it throws.
  void attempt(const std::function<void()>& step);

  const KernelScene& scene_;
  Frame visible_;
  QComboBox* rows_ = new QComboBox;
  QComboBox* panes_ = new QComboBox;
  QComboBox* colours_ = new QComboBox;
  QSpinBox* scale_ = new QSpinBox;
  QLabel* preview_ = new QLabel;
  Banner* problem_ = new Banner("Export problem");
};

}  // namespace lanescope::ui
