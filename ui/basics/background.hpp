#pragma once

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace lanescope::ui {

// Runs `work` on a worker thread. Then, on the thread of `context` and only while that lives, gives its result to
// `done`, or the text of its exception to `failed`.
template <typename Work, typename Done, typename Failed>
void in_background(QObject* context, const Work& work, const Done& done, const Failed& failed) {
  using Result = std::invoke_result_t<Work>;
  struct Outcome {
    std::optional<Result> result;
    QString error;
  };
  auto* watcher = new QFutureWatcher<Outcome>(context);
  QObject::connect(watcher, &QFutureWatcherBase::finished, context, [=] {
    watcher->deleteLater();
    const Outcome outcome = watcher->result();
    if (outcome.result) {
      done(*outcome.result);
    } else {
      failed(outcome.error);
    }
  });
  watcher->setFuture(QtConcurrent::run([work]() -> Outcome {
    try {
      return {work()};
    } catch (const std::exception& error) {
      return {std::nullopt, error.what()};
    }
  }));
}

}  // namespace lanescope::ui
