#include "ui/widgets/bar_list.hpp"

#include <QStyledItemDelegate>

#include "ui/painting/bars.hpp"
#include "ui/strings.hpp"

namespace lanescope::ui {
namespace {

class BarDelegate : public QStyledItemDelegate {
 public:
  BarDelegate(const BarListModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, 2 * option.fontMetrics.height() + 14};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    constexpr int bar_width = 64;
    const Theme theme = Theme::matching(option.palette);
    const BarEntry& entry = model_.entry(index);
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, theme.current_row);

    const QRect inner = option.rect.adjusted(12, 6, -10, -6);
    const QRect upper(inner.topLeft(), QSize(inner.width(), inner.height() / 2));
    const QRect lower = upper.translated(0, upper.height());
    const int share_width = option.fontMetrics.horizontalAdvance(entry.share) + 8;
    paint_text(*painter, upper.adjusted(0, 0, -share_width, 0), entry.title, heading_font(), theme.text);
    paint_text(*painter, upper, entry.share, text_font(), theme.text, Qt::AlignRight);
    paint_text(*painter, lower.adjusted(0, 0, entry.counts.ran() ? -bar_width - 8 : 0, 0), entry.detail, text_font(),
               theme.faint_text);
    paint_bar(*painter, lower.adjusted(lower.width() - bar_width, 3, 0, -3), entry.counts, theme);
  }

 private:
  const BarListModel& model_;
};

}  // namespace

void BarListModel::reset(std::vector<BarEntry> entries) {
  beginResetModel();
  entries_ = std::move(entries);
  endResetModel();
}

int BarListModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant BarListModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  switch (role) {
    case Qt::DisplayRole:
      return entry(index).title;
    case Qt::AccessibleDescriptionRole:
      return entry(index).share + ", " + entry(index).detail;
    case Qt::ToolTipRole:
      return plain_tooltip(entry(index).tooltip);
    default:
      return {};
  }
}

BarList::BarList(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  QListView::setModel(&model_);
  setItemDelegate(new BarDelegate(model_, this));
  setUniformItemSizes(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void BarList::set_entries(std::vector<BarEntry> entries, const QString& text_when_empty) {
  text_when_empty_ = text_when_empty;
  setAccessibleDescription(text_when_empty);
  model_.reset(std::move(entries));
}

void BarList::filter(const QString& text) {
  for (int row = 0; row < model_.rowCount({}); ++row) {
    const BarEntry& entry = model_.entry(model_.index(row));
    setRowHidden(row,
                 !entry.title.contains(text, Qt::CaseInsensitive) && !entry.detail.contains(text, Qt::CaseInsensitive));
  }
}

void BarList::mark(int row) {
  const QSignalBlocker blocker(this);
  setCurrentIndex(model_.index(row));
}

void BarList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QListView::selectionChanged(selected, deselected);
  if (!selected.empty()) Q_EMIT chosen(selected.front().top());
}

void BarList::paintEvent(QPaintEvent* event) {
  QListView::paintEvent(event);
  if (model_.rowCount({}) > 0) return;
  QPainter painter(viewport());
  painter.setPen(Theme::matching(palette()).faint_text);
  painter.drawText(viewport()->rect().adjusted(12, 8, -12, 0), Qt::TextWordWrap, text_when_empty_);
}

}  // namespace lanescope::ui
