#include "ui/notes/note_actions.hpp"

#include <QInputDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QShortcut>

#include "ui/basics/file_dialogs.hpp"

namespace lanescope::ui {

NoteActions::NoteActions(QWidget* window, ProfilePage& page) : window_(window), page_(page) {
  connect(&notebook_, &Notebook::changed, this, [this] {
    page_.kernel_view().set_notes(notebook_.notes());
    window_->setWindowModified(notebook_.has_unsaved_notes());
  });
  connect(&notebook_, &Notebook::not_saved, this, [this](const QString& why) {
    Q_EMIT failed("The notes are not saved. " + why + " Use Save as to keep them.");
  });
}

void NoteActions::add_to(QMenu& menu) {
  QAction* undo = notebook_.history().createUndoAction(this, "&Undo");
  QAction* redo = notebook_.history().createRedoAction(this, "&Redo");
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts(QKeySequence::Redo);
  menu.addActions({undo, redo});
  menu.addSeparator();
  menu.addAction("&Note…", Qt::CTRL | Qt::Key_N, this, &NoteActions::edit_note);
  menu.addAction("Note from &finding", Qt::CTRL | Qt::SHIFT | Qt::Key_N, this, [this] {
    if (const std::optional<Note> note = page_.note_for_finding()) {
      const QString earlier = notebook_.text_at(*note);
      if (earlier.contains(qt(note->text))) return;
      Note both = *note;
      both.text = (earlier + '\n' + qt(note->text)).trimmed().toStdString();
      notebook_.write(both);
    } else {
      Q_EMIT failed("This kernel has no finding. Choose one in the list.");
    }
  });
}

void NoteActions::open(const std::shared_ptr<const OpenProfile>& opened, const fs::path& file) {
  notebook_.open(opened, file);
  Q_EMIT notebook_.changed();
}

void NoteActions::edit_note() {
  const KernelScene& scene = *page_.kernel_view().scene();
  const std::optional<Note> place = scene.selected_place();
  if (!place) return Q_EMIT failed("A note stands on lines or instructions. Select some first.");
  auto* dialog = new QInputDialog(window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
  dialog->setWindowTitle("Note on " + scene.describe_place(*place));
  dialog->setLabelText("Ctrl+Enter saves the note. Leave it empty to remove it.");
  new QShortcut(Qt::CTRL | Qt::Key_Return, dialog, [dialog] { dialog->accept(); });
  dialog->setTextValue(notebook_.text_at(*place));
  dialog->findChild<QPlainTextEdit*>()->setLineWrapMode(QPlainTextEdit::WidgetWidth);
  connect(dialog, &QInputDialog::textValueSelected, this, [this, note = *place](const QString& text) mutable {
    note.text = text.trimmed().toStdString();
    notebook_.write(note);
  });
  dialog->open();
}

void NoteActions::after_saving(const std::function<void()>& then) {
  if (!notebook_.has_unsaved_notes()) return then();
  auto* question =
      new QMessageBox(QMessageBox::Question, "Lanescope", "Your notes are not saved. Save them, with the profile?",
                      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
  question->setAttribute(Qt::WA_DeleteOnClose);
  connect(question, &QMessageBox::finished, this, [this, then](int answer) {
    if (answer == QMessageBox::Save) save_as(then);
    if (answer == QMessageBox::Discard) then();
  });
  question->open();
}

void NoteActions::save_as(const std::function<void()>& then) {
  QFileDialog* dialog = save_dialog(window_, "Save as", "Profiles (*.lanescope)", [this, then](const fs::path& path) {
    const auto done = [this, then, path] {
      window_->setWindowTitle(qt(path.filename().native()) + "[*] – Lanescope");
      if (then) then();
    };
    notebook_.save_as(path, done, [this](const QString& why) { Q_EMIT failed(why); });
  });
  dialog->open();
}

}  // namespace lanescope::ui
