#include "ui/recording/record_dialog.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <utility>

#include "core/record/output_name.hpp"
#include "core/record/program_check.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/basics/strings.hpp"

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
    QFileDialog* dialog =
        file_dialog(line, name, {}, [line](const fs::path& path) { line->setText(qt(path.native())); });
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

  host_->setPlaceholderText("This machine, or [user@]host as for ssh");
  remote_lanescope_->setPlaceholderText("lanescope, if it is on the PATH there");

  auto* form = new QFormLayout;
  add_field(*form, "Rem&ote machine", host_);
  add_field(*form, "Lanescope &there", remote_lanescope_);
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
  layout->addWidget(build_warning_);
  layout->addWidget(problem_);
  layout->addStretch();
  layout->addWidget(buttons);
  setMinimumWidth(42 * fontMetrics().height());

  connect(buttons, &QDialogButtonBox::accepted, this, &RecordDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &RecordDialog::reject);
  connect(program_, &QLineEdit::textChanged, this, &RecordDialog::show_defaults);
  connect(host_, &QLineEdit::textChanged, this, &RecordDialog::show_defaults);
  for (QLineEdit* field : {program_, host_, folder_})
    connect(field, &QLineEdit::textChanged, this, &RecordDialog::look_into_program);
  show_defaults();
  program_->setFocus();
}

void RecordDialog::require_host(const QString& why) {
  why_host_is_needed_ = why;
  if (!host().isEmpty()) return;
  host_->setPlaceholderText("[user@]host as for ssh: this machine cannot record");
  host_->setText(last_host_.value(0));
  remote_lanescope_->setText(last_host_.value(1));
}

void RecordDialog::set_program(const QString& path) {
  if (is_python_script(path.toStdString())) return set_command({"python3", path.toStdString()}, QFileInfo(path).path());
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
  if (host().isEmpty() && !why_host_is_needed_.isEmpty()) throw Error("{}", why_host_is_needed_.toStdString());
  if (program().isEmpty()) throw Error("Choose the executable to record.");
  RecordSettings chosen{.command = split_shell_words(arguments_->text().toStdString()),
                        .folder = folder(),
                        .output = typed_path(*output_),
                        .options = selection_->options(),
                        .host = host(),
                        .remote_lanescope = remote_lanescope_->text().trimmed()};
  chosen.command.insert(chosen.command.begin(), program().toStdString());
  chosen.variables = variables_in(environment_->toPlainText());
  if (!chosen.host.isEmpty()) return chosen;
  if (program().contains('/')) find_program(chosen.command.front());  // a bare name depends on the PATH given here
  if (!QFileInfo(chosen.folder).isDir()) {
    throw Error("There is no folder {}. Choose another working folder.", chosen.folder.toStdString());
  }
  return chosen;
}

QString RecordDialog::program() const {
  if (!host().isEmpty()) return program_->text().trimmed();
  const QString path = typed_path(*program_);
  return path.contains('/') ? QDir::cleanPath(QDir(typed_path(*folder_)).absoluteFilePath(path)) : path;
}

QString RecordDialog::folder() const {
  if (!host().isEmpty()) return folder_->text().trimmed();
  if (!typed_path(*folder_).isEmpty()) return typed_path(*folder_);
  // The profile goes here too, so it cannot be a folder such as /usr/bin.
  const QFileInfo beside_program(QFileInfo(program()).absolutePath());
  return program().contains('/') && beside_program.isWritable() ? beside_program.filePath() : QDir::currentPath();
}

void RecordDialog::look_into_program() {
  const auto local_program = [this] { return host().isEmpty() ? program() : QString(); };
  const QString path = local_program();
  if (!isVisible() || std::exchange(looked_into_, path) == path) return;
  in_background(
      this, [path] { return contents_of(path.toStdString()); },
      [=, this](const ProgramContents& contents) {
        if (path != local_program()) return;
        selection_->offer_kernels(contents);
        build_warning_->show_message(qt(contents.warning));
      },
      [](const QString& /*error*/) {});
}

void RecordDialog::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  looked_into_.reset();  // it may have been built again
  look_into_program();
}

void RecordDialog::show_defaults() {
  remote_lanescope_->setEnabled(!host().isEmpty());
  folder_->setPlaceholderText(host().isEmpty() ? folder() : "Your home folder there");
  const fs::path name = default_profile_name(program().isEmpty() ? "PROGRAM" : program().toStdString());
  output_->setPlaceholderText(qt(name.string()) +
                              (host().isEmpty() ? ", in the working folder" : ", in " + QDir::currentPath()));
}

}  // namespace lanescope::ui
