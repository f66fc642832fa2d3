// Opens a source in the user's editor. The desktop's "open" is not used: it could run the file that a profile names.
#pragma once

#include <QWidget>

#include "ui/window/preferences.hpp"

namespace lanescope::ui {

// Asks for the editor's command, and then calls `then`.
void choose_editor(QWidget* window, Preferences& preferences, const std::function<void()>& then = {});
// Throws with cause and remedy.
void open_in_editor(const Preferences& preferences, const std::string& recorded_path, std::uint32_t line);

}  // namespace lanescope::ui
