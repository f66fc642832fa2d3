#include "ui/widgets/bar_list.hpp"

#include <QBoxLayout>
#include <QStyledItemDelegate>

#include "ui/basics/canvas.hpp"
#include "ui/basics/strings.hpp"
#include "ui/painting/bars.hpp"

namespace lanescope::ui {
namespace {

class BarDelegate : public QStyledItemDelegate {
 public:
  explicit BarDelegate(BarList* list) : QStyledItemDelegate(list), list_(*list) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, 2 * option.fontMetrics.height() + 14};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    constexpr int bar_width = 64;
    const Theme theme = Theme::matching(option.palette);
    const BarEntry& entry = list_.entry_at(index);
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, theme.current_row);

    const QRect inner = option.rect.adjusted(entry.whole ? 28 : 12, 6, -10, -6);
    if (entry.whole) painter->fillRect(option.rect.left() + 16, option.rect.top(), 2, option.rect.height(), theme.rule);
    const QRect upper(inner.topLeft(), QSize(inner.width(), inner.height() / 2));
    const QRect lower = upper.translated(0, upper.height());
    const QString figure = entry.figure(list_.order());
    const int share_width = option.fontMetrics.horizontalAdvance(figure) + 8;
    paint_text(*painter, upper.adjusted(0, 0, -share_width, 0), entry.title, entry.whole ? text_font() : heading_font(),
               theme.text);
    paint_text(*painter, upper, figure, text_font(), theme.text, Qt::AlignRight);
    paint_text(*painter, lower.adjusted(0, 0, entry.paint_bar ? -bar_width - 8 : 0, 0), entry.detail, text_font(),
               theme.faint_text);
    if (entry.paint_bar) entry.paint_bar(*painter, lower.adjusted(lower.width() - bar_width, 3, 0, -3), theme);
  }

 private:
  const BarList& list_;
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
  const BarEntry& own = entry(index.row());
  switch (role) {
    case Qt::DisplayRole:
      return own.title;
    case Qt::AccessibleDescriptionRole:
      return own.figure(0) + ", " + own.detail;
    case Qt::ToolTipRole:
      return plain_tooltip(own.tooltip());
    case words_role:
      return own.title + '\n' + own.detail;
    default:
      return own.sort_keys.value(role - first_sort_role);
  }
}

void ShownEntries::open(std::optional<int> whole) {
  if (std::exchange(open_, whole) != whole) invalidateFilter();
}

bool ShownEntries::filterAcceptsRow(int row, const QModelIndex& parent) const {
  const std::optional<int> whole = model_.entry(row).whole;
  return (!whole || whole == open_) && QSortFilterProxyModel::filterAcceptsRow(whole.value_or(row), parent);
}

bool ShownEntries::lessThan(const QModelIndex& left, const QModelIndex& right) const {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): equal keys leave them in their first order
  return left.row() < right.row() ? !QSortFilterProxyModel::lessThan(right, left)
                                  : QSortFilterProxyModel::lessThan(left, right);
}

BarList::BarList(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  shown_.setFilterRole(BarListModel::words_role);
  shown_.setFilterCaseSensitivity(Qt::CaseInsensitive);
  shown_.setSortCaseSensitivity(Qt::CaseInsensitive);
  QListView::setModel(&shown_);
  setItemDelegate(new BarDelegate(this));
  setUniformItemSizes(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  orders_->setObjectName("Order of " + name.toLower());
  orders_->setAccessibleName(orders_->objectName());
  orders_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  orders_->setFrame(false);
  connect(orders_, &QComboBox::currentIndexChanged, this, &BarList::sort);
}

QWidget* BarList::with_heading() {
  auto* heading = new Canvas([this](QPainter& painter, const QRect& area, const Theme& theme) {
    painter.fillRect(area, theme.panel);
    painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.rule);
    paint_text(painter, area.adjusted(12, 0, 0, 0), objectName(), heading_font(), theme.text);
  });
  auto* row = new QHBoxLayout(heading);
  row->setContentsMargins(0, 3, 6, 4);
  row->addWidget(orders_, 0, Qt::AlignRight);
  auto* section = new QWidget;
  auto* layout = new QVBoxLayout(section);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading);
  layout->addWidget(this);
  return section;
}

void BarList::set_entries(std::vector<BarEntry> entries, const QStringList& orders, const QString& text_when_empty) {
  text_when_empty_ = text_when_empty;
  setAccessibleDescription(text_when_empty);
  marked_ = -1;
  has_parts_ = std::ranges::any_of(entries, [](const BarEntry& entry) { return entry.whole.has_value(); });
  model_.reset(std::move(entries));
  const QString order = orders_->currentText();
  orders_->clear();
  orders_->addItems(orders);
  orders_->setCurrentText(order);
}

void BarList::filter(const QString& text) {
  const int marked = marked_;
  const QSignalBlocker blocker(this);  // Qt selects the neighbour of an entry that goes
  shown_.setFilterFixedString(text);
  mark(marked);
}

void BarList::mark(int entry) {
  const QSignalBlocker blocker(this);
  // It stays open while the user looks round in the code.
  if (entry >= 0 && has_parts_) shown_.open(model_.entry(entry).whole.value_or(entry));
  setCurrentIndex(shown_.mapFromSource(model_.index(entry)));
  marked_ = entry;
}

void BarList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QListView::selectionChanged(selected, deselected);
  if (!selected.empty()) Q_EMIT chosen(marked_ = shown_.mapToSource(selected.front().topLeft()).row());
}

void BarList::paintEvent(QPaintEvent* event) {
  QListView::paintEvent(event);
  if (shown_.rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(Theme::matching(palette()).faint_text);
  painter.drawText(viewport()->rect().adjusted(12, 8, -12, 0), Qt::TextWordWrap,
                   model_.rowCount({}) == 0 ? text_when_empty_ : "None matches the filter below. Shorten or clear it.");
}

void BarList::sort() {
  shown_.setSortRole(BarListModel::first_sort_role + order());
  shown_.sort(0);
  scrollToTop();
  viewport()->update();
}

}  // namespace lanescope::ui
