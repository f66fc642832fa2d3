#pragma once

#include "ui/window/profile_loader.hpp"

namespace lanescope::ui {

// Starts recordings, and opens their profiles when they end.
class RecordActions : public QObject {
 public:
  RecordActions(Pages& pages, Preferences& preferences, ProfileLoader& loader, QAction* record);

  // Starts at once.
  void record(const Command& command);
  // Opens the dialog with this program in it.
  void offer_to_record(const fs::path& program);
  // Stops the recording that is running, and calls `then` once what was measured is saved.
  void stop(std::function<void()> then);

  QAction* const run_again = new QAction("Run a&gain", this);
  QAction* const show_output = new QAction("Program o&utput", this);

 private:
  void check_system();
  bool refuses_another();
  void repeat_run();
  void start(const RecordSettings& settings, ProfileLoader::As as);
  void finish(const QString& profile);

  Pages& pages_;
  Preferences& preferences_;
  ProfileLoader& loader_;
  QAction* record_;
  RecordDialog* dialog_;
  Subcommand doctor_;
  RecordSettings running_;
  ProfileLoader::As opens_as_ = ProfileLoader::As::another;
  std::function<void()> after_stopping_;
};

}  // namespace lanescope::ui
