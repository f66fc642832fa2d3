#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>

#include "ui/basics/banner.hpp"
#include "ui/basics/canvas.hpp"
#include "ui/painting/notes_painter.hpp"
#include "ui/widgets/activity_view.hpp"
#include "ui/widgets/file_tabs.hpp"
#include "ui/widgets/find_bar.hpp"
#include "ui/widgets/launch_view.hpp"
#include "ui/widgets/listing_view.hpp"

namespace lanescope::ui {

// One kernel: its caption, its panes side by side, and the selection's thread activity.
class KernelView : public QWidget {
  Q_OBJECT

 public:
  KernelView();

  void show_scene(std::shared_ptr<KernelScene> scene);
  [[nodiscard]] std::shared_ptr<const KernelScene> scene() const { return scene_; }
  [[nodiscard]] Frame visible_frame() const;
  // Those that the next scene should have, to look like this one.
  [[nodiscard]] SceneOptions options() const;
  // It stays on the selection if that has anything to show, and otherwise goes to the worst line.
  void show_topic(const Topic& topic);

  // Also after the code's font has changed. It stays for the scenes that follow.
  void set_look(const Look& look);
  // Those of the whole profile. They stay for the scenes that follow.
  void set_notes(const std::vector<Note>& notes);
  void forget_notes() { notes_.clear(); }
  // If the kernel has nothing for these, it shows the usual ones.
  void show_panes(const PaneChoice& choice);
  void set_context_menu(const QList<QAction*>& actions);
  // These act on the pane that holds the selection.
  void ask_what_to_find(const QString& start) { find_bar_->ask(start); }
  void focus_selection() { panes_[scene_->active_pane()]->setFocus(); }
  void go_to_hot_row(int step);
  void copy_selection() const;

 Q_SIGNALS:
  void selected_by_user();
  void topic_shown(const lanescope::Topic* topic);
  void source_wanted();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void add_pane(const PaneKind& kind);
  QWidget* make_caption();
  void after_user_selection();
  void list_shapes();
  void arrange_for_topic();
  void show_listing(Pane pane);
  void show_source();
  void apply_options();
  void show_notes();
  void hover(Pane pane, std::optional<int> row);
  void find_text(const QString& text, int step);
  bool find_and_select(const QString& text, int step);
  void select_row(Pane pane, int row, bool extend = false);

  std::shared_ptr<KernelScene> scene_;
  Look look_;
  PaneChoice chosen_panes_ = pane_choices.front();
  bool is_at_hot_row_ = false;  // as the last step went there
  std::optional<std::uint32_t> shown_file_;
  QLabel* title_ = one_line_label("Kernel name");
  QLabel* subtitle_ = plain_label("Kernel details");
  QComboBox* shapes_ = new QComboBox;
  QCheckBox* at_callers_ = new QCheckBox("&Inlined code at its calls");
  Banner* notices_ = new Banner("Notices");
  QPushButton* locate_ = new QPushButton("&Locate file…");
  Canvas* legend_ = nullptr;
  QSplitter* splitter_ = new QSplitter;
  LaunchView* launch_ = new LaunchView;
  FileTabs* tabs_ = new FileTabs;
  PerPane<ListingView*> panes_{};
  ActivityView* activity_ = new ActivityView;
  FindBar* find_bar_ = new FindBar;
  Canvas* note_texts_;
  QScrollArea* note_area_ = new QScrollArea;
  std::vector<Note> notes_;
};

}  // namespace lanescope::ui
