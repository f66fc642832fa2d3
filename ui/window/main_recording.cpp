// How the window starts recordings, and what it does when they end.
#include <QDir>

#include "core/support/text.hpp"
#include "ui/window/main_window.hpp"

namespace lanescope::ui {

void MainWindow::check_system() {
  connect(&doctor_, &Subcommand::progress, start_page_, &StartPage::show_system_notice);
  connect(&doctor_, &Subcommand::finished, this, [this](const QString& /*saved*/, const QString& failure) {
    if (failure.isEmpty()) return;
    const QString why = "This machine cannot record, but a host can, through SSH. " + failure;
    start_page_->show_system_notice(why);
    record_dialog_->require_host(why);
  });
  doctor_.start({"doctor", "--events"});
}

void MainWindow::record(const Command& command) {
  if (const std::string words = shell_words(command); as_utf8(words) != words)
    return show_error("This command is not in UTF-8, and Qt would change it. Run it with 'lanescope record'.");
  record_dialog_->set_command(command, QDir::currentPath());
  start_recording({.command = command, .folder = QDir::currentPath()});
}

void MainWindow::run_again() {
  const Run& run = profile_page_->profile().run;
  if (recording_page_->is_running()) return show_error("A recording is running. Stop it before you start another.");
  if (run.date.empty() || run.command.empty())
    return show_error("An import does not say how its program ran. Use Record.");
  // Only a command that the user has started here before runs unseen.
  const std::optional<RecordSettings> known = preferences_.settings_of(run);
  if (known) {
    start_recording(*known);
    is_running_again_ = true;
    return;
  }
  record_dialog_->set_command(run.command, qt(run.folder));
  record_dialog_->open();
}

void MainWindow::start_recording(const RecordSettings& settings) {
  recording_ = settings;
  if (!settings.host.isEmpty()) preferences_.setValue("host", QStringList{settings.host, settings.remote_lanescope});
  is_running_again_ = false;
  record_->setEnabled(false);
  show_output_->setVisible(true);
  show_page(recording_page_);
  recording_page_->start(settings);
}

void MainWindow::finish_recording(const QString& profile) {
  record_->setEnabled(true);
  if (closing_) {
    close();
  } else if (profile.isEmpty()) {
    show_page(recording_page_);
  } else {
    load(profile.toStdString(), true);
  }
}

}  // namespace lanescope::ui
