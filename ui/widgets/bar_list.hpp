#pragma once

#include <QAbstractListModel>
#include <QListView>

#include "core/analysis/counts.hpp"

namespace lanescope::ui {

struct BarEntry {
  QString title;
  QString detail;
  QString share;
  QString tooltip;
  Counts counts;
};

class BarListModel : public QAbstractListModel {
 public:
  using QAbstractListModel::QAbstractListModel;

  void reset(std::vector<BarEntry> entries);
  [[nodiscard]] const BarEntry& entry(const QModelIndex& index) const { return entries_[index.row()]; }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

 private:
  std::vector<BarEntry> entries_;
};

// A list of kernels or lines, each with its bar.
class BarList : public QListView {
  Q_OBJECT

 public:
  explicit BarList(const QString& name);

  void set_entries(std::vector<BarEntry> entries, const QString& text_when_empty = {});
  // Hides the entries that do not hold this text.
  void filter(const QString& text);
  // Moves the selection without a signal. A row of -1 clears it.
  void mark(int row);

 Q_SIGNALS:
  void chosen(int row);

 protected:
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  BarListModel model_;
  QString text_when_empty_;
};

}  // namespace lanescope::ui
