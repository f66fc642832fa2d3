#include "ui/recording/subcommand.hpp"

#include "core/support/files.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

Subcommand::Subcommand() {
  process_.setProgram(qt((program_folder() / "lanescope").string()));
  process_.setChildProcessModifier([this] { terminal_.become_output(); });
  process_.setStandardInputFile(QProcess::nullDevice());
  insist_.setInterval(std::chrono::seconds(3));
  connect(&insist_, &QTimer::timeout, &process_, &QProcess::terminate);
  connect(&terminal_, &PseudoTerminal::readable, this, &Subcommand::read_events);
  connect(&process_, &QProcess::finished, this, [this](int status, QProcess::ExitStatus how) {
    insist_.stop();
    read_events();
    if ((status != 0 || how == QProcess::CrashExit) && saved_.isEmpty() && failures_.empty()) {
      failures_ += process_.program() + " ended unexpectedly. Run it in a terminal to see why.";
    }
    Q_EMIT finished(saved_, failures_.join('\n'));
  });
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error != QProcess::FailedToStart) return;
    Q_EMIT finished(
        {},
        QString("%1 did not start (%2). Check that it stands beside lanescope-gui, and that the working folder exists.")
            .arg(process_.program(), process_.errorString()));
  });
}

Subcommand::~Subcommand() {
  process_.disconnect(this);
  process_.terminate();  // QProcess would kill it, and leave the program and the spool behind
  process_.waitForFinished();
}

void Subcommand::start(const QStringList& arguments, const QString& folder, const QProcessEnvironment& environment) {
  reader_ = {};
  saved_.clear();
  failures_.clear();
  process_.setArguments(arguments);
  process_.setWorkingDirectory(folder);
  process_.setProcessEnvironment(environment);
  process_.start();
}

void Subcommand::stop() {
  process_.terminate();
  insist_.start();
}

void Subcommand::read_events() {
  const EventReader::Piece piece = reader_.feed(terminal_.read_some());
  if (!piece.output.empty()) Q_EMIT output(QByteArray::fromStdString(piece.output));
  for (const RecordEvent& event : piece.events) {
    if (event.kind == RecordEvent::Kind::progress || event.kind == RecordEvent::Kind::urgent)
      Q_EMIT progress(qt(event.text));
    if (event.kind == RecordEvent::Kind::saved) saved_ = qt(event.text);
    if (event.kind == RecordEvent::Kind::failed) failures_ += qt(event.text);
  }
}

}  // namespace lanescope::ui
