#include "ui/notes/notebook.hpp"

#include <utility>

#include "core/profile/profile_file.hpp"
#include "ui/basics/background.hpp"

namespace lanescope::ui {
namespace {

auto is_at(const Note& place) {
  return [&](const Note& note) {
    return std::tie(note.kernel, note.file, note.from, note.to) ==
           std::tie(place.kernel, place.file, place.from, place.to);
  };
}

Profile with_notes(const OpenProfile& opened, const std::vector<Note>& notes) {
  Profile whole = opened.as_stored();
  whole.notes = notes;
  return whole;
}

}  // namespace

class Notebook::Change : public QUndoCommand {
 public:
  Change(Notebook& notebook, std::vector<Note> notes)
      : QUndoCommand("note"), notebook_(notebook), other_(std::move(notes)) {}

  void redo() override { notebook_.set_notes(std::exchange(other_, notebook_.notes_)); }
  void undo() override { redo(); }

 private:
  Notebook& notebook_;
  std::vector<Note> other_;
};

void Notebook::open(std::shared_ptr<const OpenProfile> opened, const fs::path& file) {
  opened_ = std::move(opened);
  file_ = file;
  fingerprint_ = opened_->fingerprint;
  notes_ = saved_ = opened_->profile.notes;
  history_.clear();
}

QString Notebook::text_at(const Note& place) const {
  const auto note = std::ranges::find_if(notes_, is_at(place));
  return note == notes_.end() ? QString() : qt(note->text);
}

Profile Notebook::profile() const { return with_notes(*opened_, notes_); }

void Notebook::write(const Note& note) {
  std::vector<Note> notes = notes_;
  if (note.text.empty()) {
    std::erase_if(notes, is_at(note));
  } else if (const auto old = std::ranges::find_if(notes, is_at(note)); old != notes.end()) {
    *old = note;
  } else {
    notes.push_back(note);
  }
  if (notes != notes_) history_.push(new Change(*this, std::move(notes)));
}

void Notebook::save_as(const fs::path& file, const std::function<void()>& done,
                       const std::function<void(const QString&)>& failed) {
  const auto save = [file, opened = opened_, notes = notes_] {
    check_profile_replaceable(file);
    const std::string bytes = encode_profile(with_notes(*opened, notes));
    replace_file(file, bytes);
    return fingerprint_of(bytes);
  };
  const auto adopt = [this, file, done, opened = opened_, notes = notes_](Fingerprint fingerprint) {
    if (opened != opened_) return;
    file_ = file;
    fingerprint_ = fingerprint;
    saved_ = notes;
    set_notes(notes_);  // those that were written meanwhile
    done();
  };
  in_background(this, save, adopt, failed);
}

void Notebook::set_notes(std::vector<Note> notes) {
  notes_ = std::move(notes);
  try {
    if (fingerprint_ && has_unsaved_notes()) {
      save_notes(*fingerprint_, saved_, notes_, file_);
      saved_ = notes_;
    }
  } catch (const std::exception& error) {
    Q_EMIT not_saved(error.what());
  }
  Q_EMIT changed();
}

}  // namespace lanescope::ui
