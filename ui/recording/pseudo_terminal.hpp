#pragma once

#include <QSocketNotifier>
#include <memory>

namespace lanescope::ui {

// Takes a process's output. A program that writes to a pipe holds its output back until it ends; to this it does not.
class PseudoTerminal : public QObject {
  Q_OBJECT

 public:
  PseudoTerminal();
  ~PseudoTerminal() override;

  // For the child, between fork and exec.
  void become_output() const;
  // What has arrived, up to a limit that keeps a flood from blocking the window.
  [[nodiscard]] std::string read_some() const;

 Q_SIGNALS:
  void readable();

 private:
  int our_end_ = -1;
  int programs_end_ = -1;
  QSocketNotifier notifier_{QSocketNotifier::Read};
};

}  // namespace lanescope::ui
