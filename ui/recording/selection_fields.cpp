#include "ui/recording/selection_fields.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QRegularExpression>

#include "core/model/kernel_pattern.hpp"
#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {

SelectionFields::SelectionFields() : QGroupBox("Launches to measure") {
  auto* grid = new QGridLayout(this);
  const auto add = [&](int row, int column, const QString& label, QWidget* field) {
    field->setObjectName(QString(label).remove('&'));
    auto* caption = new QLabel(label + ':');
    caption->setBuddy(field);
    grid->addWidget(caption, row, column);
    grid->addWidget(field, row, column + 1);
  };
  add(0, 0, "Only &kernels", known_kernels_);
  known_kernels_->setObjectName("Known kernels");
  known_kernels_->setLineEdit(kernel_);
  known_kernels_->setInsertPolicy(QComboBox::NoInsert);
  known_kernels_->setCompleter(nullptr);  // it would turn a pattern into the first name that starts with it
  known_kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kernel_->setObjectName("Only kernels");
  // A name could be a part of another.
  connect(known_kernels_, &QComboBox::activated, this,
          [this](int index) { kernel_->setText('^' + known_kernels_->itemData(index).toString() + '$'); });
  add(1, 0, "E&xcept", skip_kernel_);
  add(2, 0, "N&VTX range", nvtx_range_);
  add(0, 2, "&Skip launches", launch_skip_);
  add(1, 2, "Launch &count", launch_count_);
  grid->addWidget(wait_for_start_, 3, 0, 1, 2);
  grid->addWidget(all_launches_, 3, 2, 1, 2);
  grid->addWidget(counters_, 4, 0, 1, 4);
  grid->setColumnStretch(1, 1);

  kernel_->setPlaceholderText("All, or a regular expression");
  skip_kernel_->setPlaceholderText("None, or a regular expression");
  nvtx_range_->setPlaceholderText("The whole run, or a range's name");
  for (QSpinBox* number : {launch_skip_, launch_count_}) number->setMaximum(INT_MAX);
  launch_count_->setSpecialValueText("No limit");
  wait_for_start_->setObjectName("Wait for start");
  counters_->setObjectName("Counters");
  counters_->setToolTip("Duration, issued instructions, bank conflicts in L1, and achieved occupancy");
  all_launches_->setObjectName("All launches");
  all_launches_->setToolTip("Without this, launches are sampled once measuring has taken a few seconds.");
}

void SelectionFields::offer_kernels(const ProgramContents& contents) {
  const QString typed = kernel_->text();
  known_kernels_->clear();
  for (const auto& [name, symbol] : contents.kernels)
    known_kernels_->addItem(qt(printable(name)), QRegularExpression::escape(qt(symbol)));
  known_kernels_->setCurrentIndex(-1);
  kernel_->setText(typed);
}

QStringList SelectionFields::options() const {
  QStringList options;
  for (const auto& [option, field] :
       {std::pair("--kernel", kernel_), {"--skip-kernel", skip_kernel_}, {"--nvtx-range", nvtx_range_}}) {
    if (field != nvtx_range_) const KernelPattern checked(field->text().toStdString());
    if (!field->text().isEmpty()) options << QString(option) + '=' + field->text();
  }
  if (launch_skip_->value() > 0) options << "--launch-skip" << QString::number(launch_skip_->value());
  if (launch_count_->value() > 0) options << "--launch-count" << QString::number(launch_count_->value());
  if (wait_for_start_->isChecked()) options << "--profile-from-start=off";
  if (all_launches_->isChecked()) options << "--all-launches";
  if (counters_->isChecked()) options << "--counters";
  return options;
}

}  // namespace lanescope::ui
