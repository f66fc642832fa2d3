// File dialogs that have no event loop of their own, and go when they close. The caller opens them.
#pragma once

#include <QFileDialog>
#include <QMessageBox>
#include <filesystem>

#include "ui/basics/strings.hpp"

namespace lanescope::ui {

constexpr const char* profile_formats =
    "Profiles and files of Nsight Compute (*.lanescope *.ncu-rep *.csv);;Programs and other files (*)";

using TakePath = std::function<void(const std::filesystem::path&)>;

inline QFileDialog* file_dialog(QWidget* parent, const QString& title, const QString& filter, const TakePath& take) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                   [take](const QString& path) { take(path.toStdString()); });
  return dialog;
}

inline void ask_to_replace(QWidget* parent, const std::filesystem::path& path, const TakePath& take) {
  auto* question = new QMessageBox(QMessageBox::Warning, "Lanescope", qt(path.native()) + " exists. Replace it?",
                                   QMessageBox::Yes | QMessageBox::No, parent);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setTextFormat(Qt::PlainText);
  question->setDefaultButton(QMessageBox::No);
  QObject::connect(question, &QMessageBox::finished, parent, [=](int answer) {
    if (answer == QMessageBox::Yes) take(path);
  });
  question->open();
}

// A name without an ending gets that of the chosen filter, such as "PNG (*.png)".
inline QFileDialog* save_dialog(QWidget* parent, const QString& title, const QString& filter, const TakePath& take) {
  QFileDialog* dialog = file_dialog(parent, title, filter, [=](const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::exists(path, ignored) ? ask_to_replace(parent, path, take) : take(path);
  });
  // A desktop's own dialog would ask about the name as typed, before Qt adds the ending.
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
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
