#include "ui/recording/record_dialog.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

#include "core/record/program_check.hpp"
#include "core/record/recorder.hpp"
#include "core/support/text.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/strings.hpp"

namespace lanescope::ui {
namespace {

QString typed_path(const QLineEdit& field) {
  const QString text = field.text().trimmed();
  return text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

void add_field(QFormLayout& form, const QString& label, QWidget* field,
               std::optional<QFileDialog::FileMode> browse = {}) {
  const QString name = QString(label).remove('&');
  field->setObjectName(name);
  auto* caption = new QLabel(label + ':');
  caption->setBuddy(field);
  auto* row = new QHBoxLayout;
  row->addWidget(field);
  form.addRow(caption, row);
  if (!browse) return;

  auto* button = new QPushButton("Browse…");
  button->setAutoDefault(false);
  row->addWidget(button);
  QObject::connect(button, &QPushButton::clicked, field, [=, line = static_cast<QLineEdit*>(field)] {
    QFileDialog* dialog = file_dialog(line, name, {}, [line](const QString& path) { line->setText(path); });
    dialog->selectFile(typed_path(*line));
    dialog->setFileMode(*browse);
    dialog->open();
  });
}

QStringList variables_in(const QString& text) {
  QStringList variables;
  for (const QString& line : text.split('\n')) {
    if (line.trimmed().isEmpty()) continue;
    const QString name = line.section('=', 0, 0).trimmed();
    if (!line.contains('=') || name.isEmpty() || name.contains(' ')) {
      throw Error("'{}' does not set a variable. Write NAME=value, one a line.", line.toStdString());
    }
    variables += name + '=' + line.section('=', 1);
  }
  return variables;
}

}  // namespace

RecordDialog::RecordDialog(QWidget* parent) : QDialog(parent) {
  setWindowTitle("Record");
  program_->setPlaceholderText("A program that was built with nvcc -lineinfo");
  arguments_->setPlaceholderText("Quoted as in a shell");
  environment_->setPlaceholderText("NAME=value, one a line. They are not stored in the profile.");
  environment_->setTabChangesFocus(true);
  environment_->setFixedHeight(5 * fontMetrics().height());

  auto* form = new QFormLayout;
  add_field(*form, "&Executable", program_, QFileDialog::ExistingFile);
  add_field(*form, "&Arguments", arguments_);
  add_field(*form, "&Working folder", folder_, QFileDialog::Directory);
  add_field(*form, "E&nvironment", environment_);
  add_field(*form, "&Profile", output_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Record");
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(form);
  layout->addWidget(selection_);
  layout->addWidget(problem_);
  layout->addStretch();
  layout->addWidget(buttons);
  setMinimumWidth(42 * fontMetrics().height());

  connect(buttons, &QDialogButtonBox::accepted, this, &RecordDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &RecordDialog::reject);
  connect(program_, &QLineEdit::textChanged, this, &RecordDialog::show_defaults);
  show_defaults();
}

void RecordDialog::set_program(const QString& path) {
  if (path != program()) set_command({path.toStdString()}, {});
}

void RecordDialog::set_command(const Command& command, const QString& folder) {
  program_->setText(qt(command.front()));
  arguments_->setText(qt(shell_words({command.begin() + 1, command.end()})));
  folder_->setText(folder);
  output_->clear();
}

void RecordDialog::accept() {
  try {
    const RecordSettings chosen = settings();
    problem_->show_message({});
    QDialog::accept();
    Q_EMIT record_requested(chosen);
  } catch (const std::exception& error) {
    problem_->show_message(error.what(), &Theme::error);
    adjustSize();
  }
}

RecordSettings RecordDialog::settings() const {
  if (program().isEmpty()) throw Error("Choose the executable to record.");
  RecordSettings chosen{.command = split_shell_words(arguments_->text().toStdString()),
                        .folder = folder(),
                        .output = typed_path(*output_),
                        .options = selection_->options()};
  chosen.command.insert(chosen.command.begin(), program().toStdString());
  chosen.variables = variables_in(environment_->toPlainText());
  if (program().contains('/')) find_program(chosen.command.front());  // a bare name depends on the PATH given here
  if (!QFileInfo(chosen.folder).isDir()) {
    throw Error("There is no folder {}. Choose another working folder.", chosen.folder.toStdString());
  }
  return chosen;
}

QString RecordDialog::program() const {
  const QString path = typed_path(*program_);
  return path.contains('/') ? QDir::cleanPath(QDir(typed_path(*folder_)).absoluteFilePath(path)) : path;
}

QString RecordDialog::folder() const {
  if (!typed_path(*folder_).isEmpty()) return typed_path(*folder_);
  // The profile goes here too, so it cannot be a folder such as /usr/bin.
  const QFileInfo beside_program(QFileInfo(program()).absolutePath());
  return program().contains('/') && beside_program.isWritable() ? beside_program.filePath() : QDir::currentPath();
}

void RecordDialog::show_defaults() {
  folder_->setPlaceholderText(folder());
  const fs::path name = default_profile_name(program().isEmpty() ? "PROGRAM" : program().toStdString());
  output_->setPlaceholderText(qt(name.string()) + ", in the working folder");
}

}  // namespace lanescope::ui
