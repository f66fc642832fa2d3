#pragma once

#include <QAbstractListModel>
#include <QComboBox>
#include <QListView>
#include <QSortFilterProxyModel>
#include <functional>

#include "ui/basics/theme.hpp"

namespace lanescope::ui {

struct BarEntry {
  QString title;
  QString detail;
  QStringList figures;  // one for each order, or else the first stands in
  std::function<QString()> tooltip;
  std::function<void(QPainter&, const QRect&, const Theme&)> paint_bar;  // may be empty
  QVariantList sort_keys;                                                // one for each order, the least first
  // A part follows its whole, has the same keys, and is shown only while one of them is marked.
  std::optional<int> whole;

  [[nodiscard]] QString figure(int order) const {
    return figures.value(order).isEmpty() ? figures.value(0) : figures[order];
  }
};

class BarListModel : public QAbstractListModel {
 public:
  static constexpr int words_role = Qt::UserRole;
  static constexpr int first_sort_role = Qt::UserRole + 1;

  using QAbstractListModel::QAbstractListModel;

  void reset(std::vector<BarEntry> entries);
  [[nodiscard]] const BarEntry& entry(int row) const { return entries_[row]; }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

 private:
  std::vector<BarEntry> entries_;
};

class ShownEntries : public QSortFilterProxyModel {
 public:
  explicit ShownEntries(BarListModel& model) : model_(model) { QSortFilterProxyModel::setSourceModel(&model); }

  void open(std::optional<int> whole);

 protected:
  [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex& parent) const override;
  [[nodiscard]] bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

 private:
  const BarListModel& model_;
  std::optional<int> open_;
};

// A list of kernels or findings, each with its bar. Entries go by their number, whatever the order on the screen.
class BarList : public QListView {
  Q_OBJECT

 public:
  explicit BarList(const QString& name);

  // The list under a heading, with a choice of its orders.
  QWidget* with_heading();
  void set_entries(std::vector<BarEntry> entries, const QStringList& orders, const QString& text_when_empty = {});
  // Hides the entries that do not hold this text.
  void filter(const QString& text);
  // Moves the selection without a signal. -1 clears it.
  void mark(int entry);
  [[nodiscard]] int marked() const { return marked_; }
  [[nodiscard]] int order() const { return std::max(0, orders_->currentIndex()); }
  [[nodiscard]] const BarEntry& entry_at(const QModelIndex& shown) const {
    return model_.entry(shown_.mapToSource(shown).row());
  }

 Q_SIGNALS:
  void chosen(int entry);

 protected:
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void sort();

  BarListModel model_;
  ShownEntries shown_{model_};
  QComboBox* orders_ = new QComboBox(this);
  QString text_when_empty_;
  int marked_ = -1;
  bool has_parts_ = false;
};

}  // namespace lanescope::ui
