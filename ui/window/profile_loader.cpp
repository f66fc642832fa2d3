#include "ui/window/profile_loader.hpp"

#include <QInputDialog>

#include "ui/basics/background.hpp"
#include "ui/export/export_dialog.hpp"

namespace lanescope::ui {

ProfileLoader::ProfileLoader(Pages& pages, Preferences& preferences, NoteActions& notes)
    : pages_(pages), preferences_(preferences), notes_(notes) {
  connect(pages.start, &StartPage::example_chosen, this, [this](const fs::path& path) { load(path); });
}

void ProfileLoader::load(const fs::path& path, As as, const std::function<void()>& then) {
  const int number = ++last_load_;
  Q_EMIT pages_.status_changed(qt("Opening " + path.native() + "…"));
  in_background(
      this, [path, mappings = preferences_.path_mappings()] { return open_profile(path, mappings); },
      [=, this](const std::shared_ptr<const OpenProfile>& opened) {
        if (number != last_load_) return;
        notes_.after_saving([=, this] {
          show(opened, path, as);
          if (then) then();
        });
      },
      [this, number](const QString& error) {
        if (number == last_load_) pages_.show_error(error);
      });
}

void ProfileLoader::add_recent_files_to(QMenu& menu) {
  connect(&menu, &QMenu::aboutToShow, this, [this, &menu] {
    menu.clear();
    for (const QString& path : preferences_.recent_files())
      menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { load(path.toStdString()); });
    if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
  });
}

void ProfileLoader::add_examples_to(QMenu& menu) {
  for (const Example& example : examples())
    menu.addAction(example.title, this, [this, example] { load(example.path); });
}

void ProfileLoader::show(const std::shared_ptr<const OpenProfile>& opened, const fs::path& path, As as) {
  if (!is_example(path)) preferences_.add_recent_file(qt(fs::absolute(path).lexically_normal().native()));
  Q_EMIT replacing(as == As::repeat ? pages_.scene()->opened() : nullptr);
  // They are about the profile that goes.
  qDeleteAll(pages_.window()->findChildren<ExportDialog*>());
  qDeleteAll(pages_.window()->findChildren<QInputDialog*>());
  pages_.kernel_view().forget_notes();
  pages_.profile->show_profile(opened, as == As::repeat);
  notes_.open(opened, fs::absolute(path));
  pages_.show_page(pages_.profile);
  pages_.window()->setWindowTitle(qt(path.filename().native()) + "[*] – Lanescope");
  Q_EMIT pages_.status_changed(qt(describe_run(opened->profile.run)));
}

}  // namespace lanescope::ui
