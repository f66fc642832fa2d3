// The panes that show a kernel's code side by side. A further one takes a line here, and a Listing that KernelScene
// makes for it. This header needs no Qt, as the command line takes the names from it.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace lanescope::ui {

enum class Pane : std::uint8_t { source, sass };

struct PaneKind {
  Pane pane;
  const char* name;  // for --panes
  const char* title;
  int usual_width;  // beside the others
};

// From left to right.
constexpr std::array all_panes{PaneKind{Pane::source, "source", "Source", 5600},
                               PaneKind{Pane::sass, "sass", "SASS", 4400}};

template <typename Value>
struct PerPane : std::array<Value, all_panes.size()> {
  Value& operator[](Pane pane) { return this->at(std::to_underlying(pane)); }
  const Value& operator[](Pane pane) const { return this->at(std::to_underlying(pane)); }
};

// The results of `make(pane)`.
template <typename Make>
auto for_each_pane(Make make) {
  PerPane<decltype(make(Pane::source))> values{};
  for (const PaneKind& kind : all_panes) values[kind.pane] = make(kind.pane);
  return values;
}

}  // namespace lanescope::ui
