#pragma once

#include <QUndoStack>

#include "ui/scene/open_profile.hpp"

namespace lanescope::ui {

// The notes of the open profile. Each change can be undone, and goes to the profile's file at once.
class Notebook : public QObject {
  Q_OBJECT

 public:
  void open(std::shared_ptr<const OpenProfile> opened, const fs::path& file);

  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }
  [[nodiscard]] QString text_at(const Note& place) const;
  [[nodiscard]] bool has_unsaved_notes() const { return notes_ != saved_; }
  [[nodiscard]] QUndoStack& history() { return history_; }

  // As it would be saved.
  [[nodiscard]] Profile profile() const;

  // It replaces the note in the same place. An empty text only removes that.
  void write(const Note& note);
  // The whole profile, on a worker thread. That file is then the one that changes go to, unless another has been
  // opened.
  void save_as(const fs::path& file, const std::function<void()>& done,
               const std::function<void(const QString&)>& failed);

 Q_SIGNALS:
  void changed();
  void not_saved(const QString& why);

 private:
  class Change;

  void set_notes(std::vector<Note> notes);

  std::shared_ptr<const OpenProfile> opened_;
  fs::path file_;
  std::optional<Fingerprint> fingerprint_;  // none: the notes have no file yet
  std::vector<Note> notes_;
  std::vector<Note> saved_;
  QUndoStack history_;
};

}  // namespace lanescope::ui
