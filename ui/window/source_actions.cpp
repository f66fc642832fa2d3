#include "ui/window/source_actions.hpp"

#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/window/editor.hpp"

namespace lanescope::ui {
namespace {

constexpr const char* no_source = "This kernel has no source lines. Build it with -lineinfo and record again.";

}  // namespace

SourceActions::SourceActions(Pages& pages, Preferences& preferences) : pages_(pages), preferences_(preferences) {
  connect(&pages.kernel_view(), &KernelView::source_wanted, this, &SourceActions::locate);
}

void SourceActions::add_to(QMenu& menu) {
  QAction* editing = menu.addAction("Open in edi&tor", Qt::Key_F4, this, &SourceActions::edit);
  menu.addAction("Choose e&ditor…", this, [this] { choose_editor(pages_.window(), preferences_); });
  QAction* locating = menu.addAction("&Locate file…", this, &SourceActions::locate);
  pages_.offer_on({pages_.profile}, {editing, locating});
}

void SourceActions::edit() {
  const std::shared_ptr<const KernelScene> scene = pages_.scene();
  const SourceListing* source = scene->source();
  if (source == nullptr) return pages_.show_error(no_source);
  if (!preferences_.contains("editor")) return choose_editor(pages_.window(), preferences_, [this] { edit(); });
  try {
    open_in_editor(preferences_, scene->profile().sources[source->file()].path,
                   source->place_of(source->focus().value_or(0)).line);
  } catch (const std::exception& error) {
    pages_.show_error(error.what());
  }
}

void SourceActions::locate() {
  const std::shared_ptr<const KernelScene> scene = pages_.scene();
  if (scene->source() == nullptr) return pages_.show_error(no_source);
  const std::string recorded = scene->profile().sources[scene->source()->file()].path;
  file_dialog(pages_.window(), "Locate " + qt(recorded), {}, [this, recorded](const fs::path& local) {
    preferences_.add_path_mapping(mapping_between(recorded, local));
    read_sources_again();
  })->open();
}

void SourceActions::read_sources_again() {
  const std::shared_ptr<const OpenProfile> shown = pages_.scene()->opened();
  in_background(
      this,
      [shown, mappings = preferences_.path_mappings()] {
        return std::make_shared<const OpenProfile>(shown->as_stored(), mappings);
      },
      [this, shown](const std::shared_ptr<const OpenProfile>& opened) {
        const bool is_in_use = pages_.window()->findChild<ExportDialog*>() != nullptr;
        if (shown == pages_.scene()->opened() && !is_in_use) pages_.profile->show_profile(opened, true);
      },
      [this](const QString& error) { pages_.show_error(error); });
}

}  // namespace lanescope::ui
