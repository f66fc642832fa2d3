#include "ui/export/export_dialog.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>

#include "ui/basics/background.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/export/picture_files.hpp"

namespace lanescope::ui {

ExportDialog::ExportDialog(std::shared_ptr<const KernelScene> scene, const Frame& visible, QWidget* parent)
    : QDialog(parent), scene_(std::move(scene)), visible_(visible) {
  setWindowTitle("Export");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(parent->size() * 0.9);
  rows_->addItems({"On the screen", "The selection", "The whole kernel"});
  for (const PaneChoice& choice : pane_choices) {
    panes_->addItem(choice.title);
    if (choice.shows == for_each_pane([&](Pane pane) { return visible[pane].count > 0; }))
      panes_->setCurrentText(choice.title);
  }
  colours_->addItems({"Light", "Dark"});
  scale_->setRange(1, 4);
  scale_->setValue(usual_scale);
  scale_->setSuffix("×");

  for (QComboBox* choice : {rows_, panes_}) choice->setEnabled(scene_->topic().bar.has_value());

  auto* choices = new QHBoxLayout;
  for (const auto& [name, field] : {std::pair<QString, QWidget*>("&Rows", rows_),
                                    {"&Panes", panes_},
                                    {"C&olours", colours_},
                                    {"PNG si&ze", scale_}}) {
    auto* label = new QLabel(name + ':');
    label->setBuddy(field);
    field->setObjectName(QString(name).remove('&'));
    choices->addWidget(label);
    choices->addWidget(field);
    choices->addSpacing(12);
  }
  for (QCheckBox* part : {header_, panel_}) {
    part->setObjectName(part->text().remove('&'));
    part->setChecked(true);
    choices->addWidget(part);
    connect(part, &QCheckBox::toggled, this, &ExportDialog::show_preview);
  }
  choices->addStretch();
  preview_->setObjectName("Preview");
  preview_->setScaledContents(true);
  preview_->setAccessibleName("Preview");
  auto* area = new QScrollArea;
  area->setWidget(preview_);
  area->setAlignment(Qt::AlignCenter);
  area->setBackgroundRole(QPalette::Mid);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* save = buttons->addButton("&Save…", QDialogButtonBox::AcceptRole);
  QPushButton* copy = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
  save->setObjectName("Save picture");
  copy->setObjectName("Copy picture");
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(choices);
  layout->addWidget(problem_);
  layout->addWidget(area);
  layout->addWidget(buttons);

  for (QComboBox* choice : {rows_, panes_, colours_})
    connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::show_preview);
  connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::reject);
  connect(save, &QPushButton::clicked, this, &ExportDialog::choose_file);
  connect(copy, &QPushButton::clicked, this, [this] {
    attempt([&] {
      QGuiApplication::clipboard()->setImage(draw_image(*scene_, frame(), theme(), scale_->value(), around()));
      Q_EMIT exported("Copied the picture");
      accept();
    });
  });
  show_preview();
}

void ExportDialog::reject() {
  if (isEnabled()) QDialog::reject();
}

Frame ExportDialog::frame() const {
  Frame rows = visible_;
  if (rows_->currentIndex() > 0) rows = (rows_->currentIndex() == 1 ? frame_of_selection : frame_of_kernel)(*scene_);
  return with_only(*scene_, rows, pane_choices.at(panes_->currentIndex()));
}

Theme ExportDialog::theme() const { return colours_->currentIndex() == 0 ? Theme::light() : Theme::night(); }

void ExportDialog::show_preview() {
  preview_->clear();
  attempt([&] {
    const std::vector<Frame> pages = pages_of(frame());
    const bool is_long = pages.size() > 2;
    if (is_long) problem_->show_message(QString("This is the first of %1 pages, as a PDF has them.").arg(pages.size()));
    QImage image = draw_image(*scene_, is_long ? pages.front() : frame(), theme(), usual_scale, around());
    // As large as it is, or as the dialog allows.
    image.setDevicePixelRatio(std::max<double>(usual_scale, image.width() / (width() - 56.0)));
    preview_->setPixmap(QPixmap::fromImage(std::move(image)));
  });
  preview_->adjustSize();
}

void ExportDialog::choose_file() {
  QFileDialog* dialog =
      save_dialog(this, "Export", picture_formats, [this](const fs::path& path) { attempt([&] { save(path); }); });
  dialog->selectFile(scene_->title().section('<', 0, 0).replace(QRegularExpression(R"(\W+)"), "_"));
  dialog->open();
}

void ExportDialog::save(const fs::path& path) {
  in_background(
      this,
      [scene = scene_, frame = frame(), theme = theme(), scale = scale_->value(), path, around = around()] {
        save_picture(*scene, frame, theme, scale, path, around);
        return qt("Exported " + path.native());
      },
      [this](const QString& message) {
        Q_EMIT exported(message);
        accept();
      },
      [this](const QString& error) {
        setEnabled(true);
        problem_->show_message(error, &Theme::error);
      });
  setEnabled(false);
  problem_->show_message(qt("Saving " + path.native() + "…"));
}

void ExportDialog::attempt(const std::function<void()>& step) {
  problem_->show_message({});
  try {
    step();
  } catch (const std::exception& error) {
    problem_->show_message(error.what(), &Theme::error);
  }
}

}  // namespace lanescope::ui
