#pragma once

#include "ui/window/profile_loader.hpp"

namespace lanescope::ui {

// Leads from a profile to its comparison with an earlier one, and back.
class CompareActions : public QObject {
 public:
  CompareActions(Pages& pages, const Preferences& preferences, const ProfileLoader& loader);

  void compare_with(const fs::path& path);
  void export_comparison();

  QAction* const compare = new QAction(this);
  QAction* const choose = new QAction("Compare &with…", this);
  QAction* const choose_kernel = new QAction("Compare with another &kernel…", this);

 private:
  void set_baseline(const std::shared_ptr<const OpenProfile>& baseline);
  void toggle();
  void choose_baseline();
  void choose_other_kernel();
  void show_comparison(const std::function<std::shared_ptr<const OpenProfile>()>& get_baseline);

  Pages& pages_;
  const Preferences& preferences_;
  std::shared_ptr<const OpenProfile> baseline_;
};

}  // namespace lanescope::ui
