#include "ui/window/editor.hpp"

#include <QInputDialog>
#include <QProcess>
#include <QStandardPaths>

#include "core/support/error.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

void choose_editor(QWidget* window, Preferences& preferences, const std::function<void()>& then) {
  QStringList commands;
  if (preferences.contains("editor")) commands += preferences.value("editor").toString();
  for (const QString command : {"code --goto %f:%l", "clion --line %l %f", "qtcreator -client %f:%l",
                                "kate --line %l %f", "subl %f:%l", "emacs +%l %f", "gvim +%l %f", "gedit +%l %f"}) {
    if (!QStandardPaths::findExecutable(command.section(' ', 0, 0)).isEmpty()) commands += command;
  }
  commands += "x-terminal-emulator -e vi +%l %f";
  commands.removeDuplicates();

  auto* dialog = new QInputDialog(window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Editor");
  dialog->setLabelText("The command that opens your editor, with %f for the file and %l for the line:");
  dialog->setComboBoxItems(commands);
  dialog->setComboBoxEditable(true);
  QObject::connect(dialog, &QInputDialog::textValueSelected, window, [&preferences, then](const QString& command) {
    preferences.setValue("editor", command);
    if (then) then();
  });
  dialog->open();
}

void open_in_editor(const Preferences& preferences, const std::string& recorded_path, std::uint32_t line) {
  const std::optional<fs::path> path = find_locally(recorded_path, preferences.path_mappings());
  if (std::error_code ignored; !path && !fs::is_regular_file(recorded_path, ignored)) {
    throw Error("{} is not on this machine. Use Locate file, in the File menu, to say where it lies.", recorded_path);
  }
  const QString command = preferences.value("editor").toString();
  QStringList words = QProcess::splitCommand(command.contains("%f") ? command : command + " %f");
  // An absolute path cannot be taken for an option.
  words.replaceInStrings("%l", QString::number(line))
      .replaceInStrings("%f", qt(fs::absolute(path.value_or(recorded_path)).string()));
  if (command.trimmed().isEmpty() || !QProcess::startDetached(words.front(), words.mid(1))) {
    throw Error("The editor did not start: {}. Choose another in the File menu.", command.toStdString());
  }
}

}  // namespace lanescope::ui
