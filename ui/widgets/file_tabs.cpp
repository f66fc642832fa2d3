#include "ui/widgets/file_tabs.hpp"

#include <QHBoxLayout>

#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

// More do not fit in a window, and Qt lays out all of them again for each that it adds.
constexpr std::size_t max_tabs = 8;

}  // namespace

FileTabs::FileTabs() {
  tabs_->setAccessibleName("Source files");
  tabs_->setExpanding(false);
  tabs_->setDocumentMode(true);
  list_->setObjectName("Source files");
  list_->setAccessibleName("Source files");
  list_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* layout = new QHBoxLayout(this);
  layout->addWidget(tabs_);
  layout->addWidget(list_, 0, Qt::AlignLeft);

  const auto choose = [this](int number) { Q_EMIT chosen(files_[number]); };
  connect(tabs_, &QTabBar::currentChanged, this, choose);
  connect(list_, &QComboBox::activated, this, choose);
}

void FileTabs::list(const std::vector<std::uint32_t>& files, const Profile& profile) {
  const QSignalBlocker blocker(tabs_);
  const bool has_tabs = files.size() <= max_tabs;
  files_ = files;
  while (tabs_->count() > 0) tabs_->removeTab(0);
  QStringList names;
  for (const std::uint32_t file : files) {
    const SourceFile& source = profile.sources[file];
    names += qt(source.short_path);
    if (has_tabs)
      tabs_->setTabToolTip(tabs_->addTab(qt(source.short_path).replace('&', "&&")), plain_tooltip(qt(source.path)));
  }
  list_->clear();
  list_->addItems(names);
  tabs_->setVisible(has_tabs);
  tabs_->updateGeometry();  // it does not tell the layout while it is hidden
  list_->setVisible(!has_tabs);
  layout()->setContentsMargins(has_tabs ? QMargins() : QMargins(12, 0, 12, 6));
}

void FileTabs::mark(std::uint32_t file) {
  const QSignalBlocker blocker(tabs_);
  const auto number = static_cast<int>(std::ranges::find(files_, file) - files_.begin());
  tabs_->setCurrentIndex(number);
  list_->setCurrentIndex(number);
}

}  // namespace lanescope::ui
