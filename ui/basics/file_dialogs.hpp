// File dialogs that have no event loop of their own, and go when they close. The caller opens them.
#pragma once

#include <QFileDialog>

namespace lanescope::ui {

constexpr const char* profile_formats =
    "Profiles and files of Nsight Compute (*.lanescope *.ncu-rep *.csv);;Programs and other files (*)";

using TakePath = std::function<void(const QString&)>;

inline QFileDialog* file_dialog(QWidget* parent, const QString& title, const QString& filter, const TakePath& take) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, take);
  return dialog;
}

// A name without an ending gets that of the chosen filter, such as "PNG (*.png)".
inline QFileDialog* save_dialog(QWidget* parent, const QString& title, const QString& filter, const TakePath& take) {
  QFileDialog* dialog = file_dialog(parent, title, filter, take);
  dialog->setFileMode(QFileDialog::AnyFile);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  const auto use_ending = [dialog](const QString& chosen) {
    dialog->setDefaultSuffix(chosen.section('.', 1).section(')', 0, 0));
  };
  use_ending(filter);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, use_ending);
  return dialog;
}

}  // namespace lanescope::ui
