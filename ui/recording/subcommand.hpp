#pragma once

#include <QProcess>
#include <QTimer>

#include "core/record/events.hpp"
#include "ui/recording/pseudo_terminal.hpp"

namespace lanescope::ui {

// Runs the `lanescope` beside this program and reads its events. So the driver and the user's program stay out of the
// window's process, and the window records exactly as the command line does.
class Subcommand : public QObject {
  Q_OBJECT

 public:
  Subcommand();
  ~Subcommand() override;

  void start(const QStringList& arguments, const QString& folder = {},
             const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
  // Asks it to end. A program that does not is killed a little later; what was measured is saved either way.
  void stop();
  [[nodiscard]] bool is_running() const { return process_.state() != QProcess::NotRunning; }

 Q_SIGNALS:
  void output(const QByteArray& bytes);
  void progress(const QString& text);
  // `saved` is a profile's path. Each is empty if there was no such event.
  void finished(const QString& saved, const QString& failure);

 private:
  void read_events();

  PseudoTerminal terminal_;
  QProcess process_;
  QTimer insist_;
  EventReader reader_;
  QString saved_;
  QStringList failures_;
};

}  // namespace lanescope::ui
