#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "core/support/processes.hpp"
#include "ui/basics/banner.hpp"
#include "ui/recording/selection_fields.hpp"

namespace lanescope::ui {

struct RecordSettings {
  Command command;
  QString folder;
  QStringList variables;  // NAME=value, to add to the environment
  QString output;         // empty: the recorder's default
  QStringList options;
  QString host;  // if there is one, `folder` and `variables` are for that machine
  QString remote_lanescope;
};

class RecordDialog : public QDialog {
  Q_OBJECT

 public:
  explicit RecordDialog(QWidget* parent);

  void set_program(const QString& path);
  void set_command(const Command& command, const QString& folder);
  // The host and the place of its lanescope, as they were last used. They are filled in if this machine cannot record.
  void suggest_host(const QStringList& last) { last_host_ = last; }
  void require_host(const QString& why);
  // Stays open and says what is wrong, if something is.
  void accept() override;

 Q_SIGNALS:
  void record_requested(const lanescope::ui::RecordSettings& settings);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  [[nodiscard]] RecordSettings settings() const;
  [[nodiscard]] QString host() const { return host_->text().trimmed(); }
  [[nodiscard]] QString program() const;
  [[nodiscard]] QString folder() const;
  void show_defaults();
  void look_into_program();

  QStringList last_host_;
  QString why_host_is_needed_;
  std::optional<QString> looked_into_;
  QLineEdit* host_ = new QLineEdit;
  QLineEdit* remote_lanescope_ = new QLineEdit;
  QLineEdit* program_ = new QLineEdit;
  QLineEdit* arguments_ = new QLineEdit;
  QLineEdit* folder_ = new QLineEdit;
  QPlainTextEdit* environment_ = new QPlainTextEdit;
  QLineEdit* output_ = new QLineEdit;
  SelectionFields* selection_ = new SelectionFields;
  Banner* build_warning_ = new Banner("Build warning");
  Banner* problem_ = new Banner("Problem");
};

}  // namespace lanescope::ui
