#pragma once

#include <QMenuBar>

namespace lanescope::ui {

// After the other menus, as it lists their keys.
void add_help_menu(QMenuBar& bar);

}  // namespace lanescope::ui
