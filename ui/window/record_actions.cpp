#include "ui/window/record_actions.hpp"

#include <QDir>

#include "core/support/text.hpp"

namespace lanescope::ui {

RecordActions::RecordActions(Pages& pages, Preferences& preferences, ProfileLoader& loader, QAction* record)
    : pages_(pages),
      preferences_(preferences),
      loader_(loader),
      record_(record),
      dialog_(new RecordDialog(pages.window())) {
  record->setShortcut(Qt::CTRL | Qt::Key_R);
  connect(record, &QAction::triggered, dialog_, &RecordDialog::open);
  run_again->setShortcut(Qt::Key_F5);
  connect(run_again, &QAction::triggered, this, &RecordActions::repeat_run);
  pages.offer_on({pages.profile, pages.comparison}, {run_again});

  show_output->setCheckable(true);
  show_output->setVisible(false);
  connect(show_output, &QAction::triggered, this, [this](bool shown) {
    QWidget* otherwise = pages_.profile->has_profile() ? static_cast<QWidget*>(pages_.profile) : pages_.start;
    pages_.show_page(shown ? pages_.recording : otherwise);
  });
  connect(&pages, &Pages::page_shown, this, [this] { show_output->setChecked(pages_.is_shown(pages_.recording)); });

  connect(dialog_, &RecordDialog::record_requested, this,
          [this](const RecordSettings& settings) { start(settings, ProfileLoader::As::another); });
  connect(pages.recording, &RecordingPage::finished, this, &RecordActions::finish);
  dialog_->suggest_host(preferences.value("host").toStringList());
  check_system();
}

void RecordActions::record(const Command& command) {
  if (const std::string words = shell_words(command); as_utf8(words) != words)
    return pages_.show_error("This command is not in UTF-8, and Qt would change it. Run it with 'lanescope record'.");
  dialog_->set_command(command, QDir::currentPath());
  start({.command = command, .folder = QDir::currentPath()}, ProfileLoader::As::another);
}

void RecordActions::offer_to_record(const fs::path& program) {
  if (refuses_another()) return;
  dialog_->set_program(qt(fs::absolute(program).lexically_normal().native()));
  dialog_->open();
}

void RecordActions::stop(std::function<void()> then) {
  after_stopping_ = std::move(then);
  pages_.show_page(pages_.recording);
  pages_.recording->stop();
}

void RecordActions::check_system() {
  connect(&doctor_, &Subcommand::progress, pages_.start, &StartPage::show_system_notice);
  connect(&doctor_, &Subcommand::finished, this, [this](const QString& /*saved*/, const QString& failure) {
    if (failure.isEmpty()) return;
    const QString why = "This machine cannot record, but a remote one can, through SSH. " + failure;
    pages_.start->show_system_notice(why);
    dialog_->require_host(why);
  });
  doctor_.start({"doctor", "--events"});
}

bool RecordActions::refuses_another() {
  if (!pages_.recording->is_running()) return false;
  pages_.show_error("A recording is running. Stop it before you start another.");
  return true;
}

void RecordActions::repeat_run() {
  if (refuses_another()) return;
  const Run& run = pages_.profile->profile().run;
  if (run.date.empty() || run.command.empty())
    return pages_.show_error("An import does not say how its program ran. Use Record.");
  // Only a command that the user has started here before runs unseen.
  if (const std::optional<RecordSettings> known = preferences_.settings_of(run))
    return start(*known, ProfileLoader::As::repeat);
  dialog_->set_command(run.command, qt(run.folder));
  dialog_->open();
}

void RecordActions::start(const RecordSettings& settings, ProfileLoader::As as) {
  running_ = settings;
  opens_as_ = as;
  if (!settings.host.isEmpty()) preferences_.setValue("host", QStringList{settings.host, settings.remote_lanescope});
  record_->setEnabled(false);
  show_output->setVisible(true);
  pages_.show_page(pages_.recording);
  pages_.recording->start(settings);
}

void RecordActions::finish(const QString& profile) {
  record_->setEnabled(true);
  if (after_stopping_) return after_stopping_();
  if (profile.isEmpty()) return pages_.show_page(pages_.recording);
  loader_.load(profile.toStdString(), opens_as_,
               [this, settings = running_] { preferences_.remember(pages_.profile->profile().run, settings); });
}

}  // namespace lanescope::ui
