#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGroupBox>
#include <QLineEdit>
#include <QSpinBox>

#include "core/record/program_contents.hpp"

namespace lanescope::ui {

// The part of the Record dialog that chooses launches.
class SelectionFields : public QGroupBox {
 public:
  SelectionFields();

  // For `lanescope record`. Throws with cause and remedy.
  [[nodiscard]] QStringList options() const;
  void offer_kernels(const ProgramContents& contents);

 private:
  QComboBox* known_kernels_ = new QComboBox;
  QLineEdit* kernel_ = new QLineEdit;
  QLineEdit* skip_kernel_ = new QLineEdit;
  QLineEdit* nvtx_range_ = new QLineEdit;
  QSpinBox* launch_skip_ = new QSpinBox;
  QSpinBox* launch_count_ = new QSpinBox;
  QCheckBox* wait_for_start_ = new QCheckBox("Wait for cudaPro&filerStart");
  QCheckBox* all_launches_ = new QCheckBox("Measure a&ll, however long it takes");
  QCheckBox* counters_ = new QCheckBox("Add &hardware counters: the program runs twice");
};

}  // namespace lanescope::ui
