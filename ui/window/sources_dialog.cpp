#include "ui/window/sources_dialog.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

#include "core/profile/profile_file.hpp"
#include "core/report/sources_report.hpp"
#include "ui/basics/banner.hpp"
#include "ui/basics/file_dialogs.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

SourcesDialog::SourcesDialog(Profile profile, QWidget* parent) : QDialog(parent), profile_(std::move(profile)) {
  setWindowTitle("Sources in this profile");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(parent->size() / 2);
  auto* list = new QListWidget;
  list->setObjectName("Sources");
  list->setAccessibleName("Sources");
  for (const SourceFile& source : profile_.sources) {
    auto* item = new QListWidgetItem(qt(source.path + "  (" + describe_size_of(source) + ')'), list);
    item->setCheckState(source.bytes ? Qt::Checked : Qt::Unchecked);
    if (!source.bytes) item->setFlags({});
  }
  auto* problem = new Banner("Sources problem");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QPushButton* none = buttons->addButton("Tick &none", QDialogButtonBox::ResetRole);
  QPushButton* save = buttons->addButton("&Save a copy…", QDialogButtonBox::AcceptRole);
  none->setObjectName("Tick none");
  save->setObjectName("Save a copy");
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(plain_label(
      {}, "A copy to share holds the text of the sources that are ticked. " + qt(what_else_a_profile_holds)));
  layout->addWidget(list);
  layout->addWidget(problem);
  layout->addWidget(buttons);

  const auto save_copy = [=, this](const fs::path& path) {
    Profile copy = profile_;
    for (int row = 0; row < list->count(); ++row) {
      if (list->item(row)->checkState() != Qt::Checked) copy.sources[row].bytes.reset();
    }
    try {
      check_profile_replaceable(path);
      save_profile(copy, path);
      accept();
    } catch (const std::exception& error) {
      problem->show_message(error.what(), &Theme::error);
    }
  };
  connect(buttons, &QDialogButtonBox::rejected, this, &SourcesDialog::reject);
  connect(none, &QPushButton::clicked, this, [=] {
    for (int row = 0; row < list->count(); ++row) list->item(row)->setCheckState(Qt::Unchecked);
  });
  connect(save, &QPushButton::clicked, this,
          [=, this] { save_dialog(this, "Save a copy", "Profiles (*.lanescope)", save_copy)->open(); });
}

}  // namespace lanescope::ui
