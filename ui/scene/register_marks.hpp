#pragma once

#include <QString>

#include "ui/scene/sass_listing.hpp"

namespace lanescope::ui {

// Where the value that this row's register has is set and used. Empty if no register stands at that letter.
TextMarks register_marks(const SassListing& listing, const Code& code, int row, int letter);

}  // namespace lanescope::ui
