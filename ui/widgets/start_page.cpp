#include "ui/widgets/start_page.hpp"

#include <QBoxLayout>
#include <QPushButton>

#include "ui/scene/open_profile.hpp"

namespace lanescope::ui {
namespace {

QPushButton* button_for(QAction* action, const QString& text) {
  auto* button = new QPushButton(text);
  button->setMinimumHeight(button->sizeHint().height() * 3 / 2);
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QPushButton::setEnabled);
  return button;
}

QLabel* heading_label(const QString& text, double scale) {
  QLabel* label = plain_label({}, text);
  label->setFont(heading_font(scale));
  return label;
}

QPushButton* button_for(const Example& example) {
  auto* button = new QPushButton;
  button->setObjectName(example.title);
  button->setAccessibleName(example.title);
  auto* lines = new QVBoxLayout(button);
  lines->setSpacing(2);
  for (QLabel* line : {heading_label(example.title, 1), plain_label({}, example.description)}) {
    line->setAttribute(Qt::WA_TransparentForMouseEvents);
    line->setWordWrap(false);
    lines->addWidget(line);
  }
  button->setMinimumHeight(lines->sizeHint().height());
  return button;
}

}  // namespace

StartPage::StartPage(QAction* record, QAction* open) {
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(button_for(record, "Record a program…"));
  buttons->addWidget(button_for(open, "Open a profile…"));

  auto* column = new QWidget;
  column->setFixedWidth(54 * fontMetrics().height());
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(8);
  layout->addStretch(2);
  layout->addWidget(heading_label("Lanescope", 2.4));
  layout->addWidget(plain_label({}, "See where your CUDA threads sit idle, line by line."));
  layout->addSpacing(16);
  layout->addLayout(buttons);
  layout->addWidget(
      plain_label({}, "Or drop a program or a profile here. Build with nvcc -lineinfo to see source lines."));
  layout->addWidget(system_notice_);
  layout->addSpacing(20);
  layout->addWidget(heading_label("Examples, recorded on a real GPU", 1.15));
  auto* grid = new QGridLayout;
  layout->addLayout(grid);
  for (const Example& example : examples()) {
    QPushButton* button = button_for(example);
    connect(button, &QPushButton::clicked, this, [this, example] { Q_EMIT example_chosen(example.path); });
    grid->addWidget(button, grid->count() / 2, grid->count() % 2);
  }
  layout->addStretch(3);
  (new QHBoxLayout(this))->addWidget(column);
}

}  // namespace lanescope::ui
