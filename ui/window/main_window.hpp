#pragma once

#include <QActionGroup>
#include <QMainWindow>
#include <QStackedWidget>

#include "ui/comparing/comparison_page.hpp"
#include "ui/notes/note_actions.hpp"
#include "ui/recording/recording_page.hpp"
#include "ui/widgets/profile_page.hpp"
#include "ui/widgets/start_page.hpp"
#include "ui/window/preferences.hpp"

namespace lanescope::ui {

// Holds the pages and the actions that lead from one to another. Nothing here waits: profiles are loaded
// on worker threads, programs run in `lanescope record`, and dialogs have no event loop of their own.
class MainWindow : public QMainWindow {
 public:
  MainWindow();

  // Shows a profile, or offers to record a program.
  void open(const fs::path& path);
  void open_beside(const fs::path& path, const fs::path& baseline);
  void record(const Command& command);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void add_actions();
  void check_system();
  void choose_file();
  void load(const fs::path& path, bool was_just_recorded);
  void start_recording(const RecordSettings& settings);
  void finish_recording(const QString& profile);
  void export_picture();
  void set_baseline(std::shared_ptr<const OpenProfile> baseline);
  void toggle_comparison();
  void choose_baseline();
  void compare_with(const fs::path& path);
  void show_comparison(const std::function<std::shared_ptr<const OpenProfile>()>& get_baseline);
  void export_comparison();
  void check_topic(Topic topic) { topics_->actions().at(static_cast<int>(topic))->setChecked(true); }
  void add_menus();
  void add_topic_actions();
  void add_view_menu();
  void add_columns_menu(QMenu& menu);
  void apply_appearance();
  void change_appearance(const QString& key, const QVariant& value);
  void run_again();
  void locate_source();
  void edit_source();
  void show_profile(const std::shared_ptr<const OpenProfile>& opened, const fs::path& path, bool was_just_recorded);
  void show_page(QWidget* page);
  void show_error(const QString& message);

  Preferences preferences_;
  RecordSettings recording_;
  bool is_running_again_ = false;
  QAction* again_ = new QAction("Run a&gain", this);
  QAction* record_ = new QAction("&Record…", this);
  QAction* open_ = new QAction("&Open…", this);
  QAction* export_ = new QAction("&Export…", this);
  QAction* compare_ = new QAction(this);
  QAction* show_output_ = new QAction("Program o&utput", this);
  QActionGroup* topics_ = new QActionGroup(this);
  Banner* error_ = new Banner("Error");
  QStackedWidget* pages_ = new QStackedWidget;
  StartPage* start_page_ = new StartPage(record_, open_);
  RecordingPage* recording_page_ = new RecordingPage;
  ProfilePage* profile_page_ = new ProfilePage;
  ComparisonPage* comparison_page_ = new ComparisonPage;
  RecordDialog* record_dialog_ = new RecordDialog(this);
  NoteActions notes_{this, *profile_page_};
  std::vector<QAction*> needs_profile_;
  Subcommand doctor_;
  std::shared_ptr<const OpenProfile> baseline_;
  fs::path wanted_baseline_;  // for the profile that is loading
  int last_load_ = 0;         // a load that a later one has overtaken is dropped
  bool closing_ = false;
  bool notes_are_settled_ = false;  // for closing
};

}  // namespace lanescope::ui
