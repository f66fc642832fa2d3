#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QSpinBox>

#include "ui/basics/banner.hpp"
#include "ui/export/framing.hpp"

namespace lanescope::ui {

// Shows the picture as it will be, and saves or copies it.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(std::shared_ptr<const KernelScene> scene, const Frame& visible, QWidget* parent);

  // Not while it saves: the scene must not change until then.
  void reject() override;

 Q_SIGNALS:
  void exported(const QString& message);

 private:
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] Theme theme() const;
  [[nodiscard]] Surroundings around() const { return {header_->isChecked(), panel_->isChecked()}; }
  void show_preview();
  void choose_file();
  void save(const fs::path& path);
  // Shows what it throws.
  void attempt(const std::function<void()>& step);

  std::shared_ptr<const KernelScene> scene_;
  Frame visible_;
  QComboBox* rows_ = new QComboBox;
  QComboBox* panes_ = new QComboBox;
  QComboBox* colours_ = new QComboBox;
  QSpinBox* scale_ = new QSpinBox;
  QCheckBox* header_ = new QCheckBox("&Header");
  QCheckBox* panel_ = new QCheckBox("&Bottom panel");
  QLabel* preview_ = new QLabel;
  Banner* problem_ = new Banner("Export problem");
};

}  // namespace lanescope::ui
