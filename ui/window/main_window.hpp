#pragma once

#include <QMainWindow>

#include "ui/window/compare_actions.hpp"
#include "ui/window/record_actions.hpp"
#include "ui/window/source_actions.hpp"
#include "ui/window/view_actions.hpp"

namespace lanescope::ui {

// Puts the pages and the actions together, in menus and a tool bar. Nothing in the window waits: profiles are loaded
// on worker threads, programs run in `lanescope record`, and dialogs have no event loop of their own.
class MainWindow : public QMainWindow {
 public:
  MainWindow();

  // Shows a profile, or offers to record a program.
  void open(const fs::path& path);
  void open_beside(const fs::path& path, const fs::path& baseline);
  void record(const Command& command) { recording_.record(command); }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  Pages& make_pages();
  void add_tool_bar();
  void add_file_menu();
  void add_edit_menu();
  void add_go_menu();
  void export_picture();

  Preferences preferences_;
  QAction* record_ = new QAction("&Record…", this);
  QAction* open_ = new QAction("&Open…", this);
  QAction* export_ = new QAction("&Export…", this);
  Pages& pages_ = make_pages();
  NoteActions notes_{this, *pages_.profile};
  ProfileLoader loader_{pages_, preferences_, notes_};
  RecordActions recording_{pages_, preferences_, loader_, record_};
  CompareActions comparing_{pages_, preferences_, loader_};
  SourceActions sources_{pages_, preferences_};
  ViewActions view_{pages_, preferences_};
  bool notes_are_settled_ = false;  // for closing
};

}  // namespace lanescope::ui
