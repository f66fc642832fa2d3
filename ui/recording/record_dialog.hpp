#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "core/support/processes.hpp"
#include "ui/recording/selection_fields.hpp"
#include "ui/widgets/banner.hpp"

namespace lanescope::ui {

struct RecordSettings {
  Command command;
  QString folder;
  QStringList variables;  // NAME=value, to add to the environment
  QString output;         // empty: the recorder's default
  QStringList options;
};

class RecordDialog : public QDialog {
  Q_OBJECT

 public:
  explicit RecordDialog(QWidget* parent);

  void set_program(const QString& path);
  void set_command(const Command& command, const QString& folder);
  // Stays open and says what is wrong, if something is.
  void accept() override;

 Q_SIGNALS:
  void record_requested(const lanescope::ui::RecordSettings& settings);

 private:
  [[nodiscard]] RecordSettings settings() const;
  [[nodiscard]] QString program() const;
  [[nodiscard]] QString folder() const;
  void show_defaults();

  QLineEdit* program_ = new QLineEdit;
  QLineEdit* arguments_ = new QLineEdit;
  QLineEdit* folder_ = new QLineEdit;
  QPlainTextEdit* environment_ = new QPlainTextEdit;
  QLineEdit* output_ = new QLineEdit;
  SelectionFields* selection_ = new SelectionFields;
  Banner* problem_ = new Banner("Problem");
};

}  // namespace lanescope::ui
