#include "ui/window/help_menu.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QTextBrowser>

#include "core/support/text.hpp"
#include "core/topics/all_topics.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

QString help_row(const QString& term, const QString& meaning) {
  return QString("<tr><td style='white-space:pre'><b>%1</b></td><td>%2</td></tr>")
      .arg(term.toHtmlEscaped(), meaning.toHtmlEscaped().replace('\n', "<br>"));
}

QString glossary() {
  QString rows;
  for (const Topic* topic : all_topics()) {
    rows += "<tr><td colspan=2><h3>" + qt(topic->meaning).toHtmlEscaped() + "</h3></td></tr>";
    if (topic->bar) rows += help_row(topic->bar->title, topic->bar->legend);
    for (const CauseKind* kind : topic->kinds) rows += help_row(qt(capitalised(kind->title)), qt(kind->happens));
  }
  return rows;
}

QString keys_in(const QMenuBar& bar) {
  QString rows = help_row("Up, Down", "Move the selection in a pane. With Shift, extend it.") +
                 help_row("Enter", "Go to the next stretch of the line's SASS");
  for (const QAction* title : bar.actions()) {
    for (const QAction* action : title->menu()->actions()) {
      if (!action->shortcut().isEmpty())
        rows += help_row(action->shortcut().toString(QKeySequence::NativeText), action->iconText());
    }
  }
  return rows;
}

void show_help(QWidget* window, const QString& title, const QString& rows) {
  auto* dialog = new QDialog(window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* text = new QTextBrowser;
  text->setObjectName(title);
  text->setHtml("<table cellpadding=5>" + rows + "</table>");
  (new QVBoxLayout(dialog))->addWidget(text);
  dialog->resize(QSize(46, 36) * dialog->fontMetrics().height());
  dialog->show();
}

}  // namespace

void add_help_menu(QMenuBar& bar) {
  QMenu* menu = bar.addMenu("&Help");
  menu->addAction("&Glossary", QKeySequence::HelpContents, &bar,
                  [&bar] { show_help(bar.window(), "Glossary", glossary()); });
  menu->addAction("&Keys", &bar, [&bar] { show_help(bar.window(), "Keys", keys_in(bar)); });
}

}  // namespace lanescope::ui
