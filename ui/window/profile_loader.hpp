#pragma once

#include "ui/notes/note_actions.hpp"
#include "ui/window/pages.hpp"
#include "ui/window/preferences.hpp"

namespace lanescope::ui {

// Reads profiles on a worker thread, and shows them in place of the one that is open.
class ProfileLoader : public QObject {
  Q_OBJECT

 public:
  // A repeat is a new run of the program whose profile is shown. It opens on the same kernel and line.
  enum class As : std::uint8_t { another, repeat };

  ProfileLoader(Pages& pages, Preferences& preferences, NoteActions& notes);

  // `then` is called once the profile is shown.
  void load(const fs::path& path, As as = As::another, const std::function<void()>& then = {});
  void add_recent_files_to(QMenu& menu);
  void add_examples_to(QMenu& menu);

 Q_SIGNALS:
  // `repeated` is the profile that was shown before, if the new one is a repeat of it.
  void replacing(const std::shared_ptr<const lanescope::ui::OpenProfile>& repeated);

 private:
  void show(const std::shared_ptr<const OpenProfile>& opened, const fs::path& path, As as);

  Pages& pages_;
  Preferences& preferences_;
  NoteActions& notes_;
  int last_load_ = 0;  // a load that a later one has overtaken is dropped
};

}  // namespace lanescope::ui
