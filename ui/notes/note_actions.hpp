#pragma once

#include <QMenu>

#include "ui/notes/notebook.hpp"
#include "ui/widgets/profile_page.hpp"

namespace lanescope::ui {

// The actions and dialogs with which the user writes notes and keeps them.
class NoteActions : public QObject {
  Q_OBJECT

 public:
  NoteActions(QWidget* window, ProfilePage& page);

  void add_to(QMenu& menu);
  // After the page has been given the profile.
  void open(const std::shared_ptr<const OpenProfile>& opened, const fs::path& file);
  [[nodiscard]] bool has_unsaved_notes() const { return notebook_.has_unsaved_notes(); }
  [[nodiscard]] Profile profile_with_notes() const { return notebook_.profile(); }
  // Calls `then` at once if all notes are saved, or else once the user has saved them or given them up.
  void after_saving(const std::function<void()>& then);
  void save_as(const std::function<void()>& then = {});

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void edit_note();

  QWidget* window_;
  ProfilePage& page_;
  Notebook notebook_;
};

}  // namespace lanescope::ui
