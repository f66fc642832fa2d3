#pragma once

#include <QProgressBar>
#include <QPushButton>
#include <QStringDecoder>

#include "ui/recording/record_dialog.hpp"
#include "ui/recording/subcommand.hpp"

namespace lanescope::ui {

// A recording: the program's output, the progress, and Stop.
class RecordingPage : public QWidget {
  Q_OBJECT

 public:
  RecordingPage();

  void start(const RecordSettings& settings);
  void stop();
  [[nodiscard]] bool is_running() const { return recorder_.is_running(); }

 Q_SIGNALS:
  void finished(const QString& profile);  // empty if there is none

 private:
  void queue_output(const QByteArray& bytes);
  void show_output();
  void finish(const QString& saved, const QString& failure);

  QLabel* command_ = plain_label("Command");
  QLabel* status_ = plain_label("Status");
  QProgressBar* busy_ = new QProgressBar;
  QPushButton* stop_ = new QPushButton("Stop");
  Banner* failure_ = new Banner("Failure");
  QPlainTextEdit* output_ = new QPlainTextEdit;
  QStringDecoder decoder_{QStringDecoder::Utf8};
  QByteArray queued_;
  QTimer output_timer_;
  Subcommand recorder_;
};

}  // namespace lanescope::ui
