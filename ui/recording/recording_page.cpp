#include "ui/recording/recording_page.hpp"

#include <QGridLayout>
#include <QRegularExpression>
#include <QScrollBar>

#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

// A program may print faster than any window can show, so only the end of a flood is kept.
constexpr qsizetype max_bytes_per_update = 32 << 10;
constexpr int max_output_lines = 10'000;
constexpr int max_output_line_length = 2'000;

}  // namespace

RecordingPage::RecordingPage() {
  command_->setFont(heading_font(1.2));
  busy_->setRange(0, 0);
  busy_->setFixedWidth(10 * fontMetrics().height());
  stop_->setObjectName("Stop");
  output_->setObjectName("Program output");
  output_->setAccessibleName("Program output");
  output_->setPlaceholderText("The program has printed nothing.");
  output_->setReadOnly(true);
  output_->setAcceptDrops(false);
  output_->setFont(code_font());
  output_->setLineWrapMode(QPlainTextEdit::NoWrap);
  output_->setMaximumBlockCount(max_output_lines);

  auto* layout = new QGridLayout(this);
  layout->addWidget(command_, 0, 0);
  layout->addWidget(status_, 1, 0);
  layout->addWidget(busy_, 0, 1, 2, 1);
  layout->addWidget(stop_, 0, 2, 2, 1);
  layout->addWidget(failure_, 2, 0, 1, 3);
  layout->addWidget(output_, 3, 0, 1, 3);
  layout->setColumnStretch(0, 1);

  output_timer_.setSingleShot(true);
  output_timer_.setInterval(100);
  connect(&output_timer_, &QTimer::timeout, this, &RecordingPage::show_output);
  connect(stop_, &QPushButton::clicked, this, &RecordingPage::stop);
  connect(&recorder_, &Subcommand::output, this, &RecordingPage::queue_output);
  connect(&recorder_, &Subcommand::progress, this,
          [this](const QString& text) { status_->setText("Recording: " + text); });
  connect(&recorder_, &Subcommand::finished, this, &RecordingPage::finish);
}

void RecordingPage::start(const RecordSettings& settings) {
  command_->setText(qt(shell_words(settings.command)) + (settings.host.isEmpty() ? "" : ", on " + settings.host));
  status_->setText("Recording: no kernel has finished yet");
  failure_->show_message({});
  output_->clear();
  busy_->show();
  stop_->show();
  stop_->setEnabled(true);

  QStringList arguments{"record", "--events"};
  if (!settings.output.isEmpty()) arguments += "--output=" + settings.output;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  if (settings.host.isEmpty()) {
    for (const QString& variable : settings.variables)
      environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
  } else {
    arguments << "--host" << settings.host;
    if (!settings.folder.isEmpty()) arguments << "--remote-dir=" + settings.folder;
    if (!settings.remote_lanescope.isEmpty()) arguments << "--remote-lanescope=" + settings.remote_lanescope;
    // Not as an argument, which other users of this machine can read.
    std::vector<std::string> variables;
    for (const QString& variable : settings.variables) variables.push_back(variable.toStdString());
    environment.insert("LANESCOPE_REMOTE_ENV", qt(shell_words(variables)));
  }
  arguments << settings.options << "--";
  for (const std::string& word : settings.command) arguments += qt(word);
  recorder_.start(arguments, settings.host.isEmpty() ? settings.folder : QString(), environment);
}

void RecordingPage::stop() {
  status_->setText("Stopping. What was measured is kept.");
  stop_->setEnabled(false);
  recorder_.stop();
}

void RecordingPage::queue_output(const QByteArray& bytes) {
  queued_ += bytes;
  if (queued_.size() > max_bytes_per_update) queued_ = "\n[output left out]\n" + queued_.right(max_bytes_per_update);
  if (!output_timer_.isActive()) output_timer_.start();
}

void RecordingPage::show_output() {
  static const QRegularExpression terminal_codes(R"(\x1b\[[0-9;?]*[A-Za-z]|\r(?=\n))");
  QScrollBar& bar = *output_->verticalScrollBar();
  const bool follows = bar.value() == bar.maximum();
  QTextCursor end(output_->document());
  end.movePosition(QTextCursor::End);
  if (end.positionInBlock() > max_output_line_length) end.insertBlock();
  end.insertText(QString(decoder_(std::exchange(queued_, {}))).remove(terminal_codes));
  if (follows) bar.setValue(bar.maximum());
}

void RecordingPage::finish(const QString& saved, const QString& failure) {
  show_output();
  busy_->hide();
  stop_->hide();
  status_->setText(saved.isEmpty() ? "No profile was made." : "Saved as " + saved);
  failure_->show_message(failure, &Theme::error);
  Q_EMIT finished(saved);
}

}  // namespace lanescope::ui
