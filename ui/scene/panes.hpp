// The panes that show a kernel's code side by side. A further one takes a line here, and a Listing that KernelScene
// makes for it. This header needs no Qt, as the command line takes the names from it.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace lanescope::ui {

enum class Pane : std::uint8_t { source, ptx, sass };

struct PaneKind {
  Pane pane;
  const char* title;
  int usual_width;  // beside the others
};

// From left to right.
constexpr std::array all_panes{PaneKind{Pane::source, "Source", 5600}, PaneKind{Pane::ptx, "PTX", 4400},
                               PaneKind{Pane::sass, "SASS", 4400}};

template <typename Value>
struct PerPane : std::array<Value, all_panes.size()> {
  Value& operator[](Pane pane) { return this->at(std::to_underlying(pane)); }
  const Value& operator[](Pane pane) const { return this->at(std::to_underlying(pane)); }
};

struct PaneChoice {
  const char* name;  // for --panes
  const char* title;
  PerPane<bool> shows;
};

// The first is the usual one.
inline constexpr std::array pane_choices{PaneChoice{"both", "Source and SASS", {{true, false, true}}},
                                         PaneChoice{"all", "Source, PTX and SASS", {{true, true, true}}},
                                         PaneChoice{"source", "Source only", {{true, false, false}}},
                                         PaneChoice{"ptx", "PTX only", {{false, true, false}}},
                                         PaneChoice{"sass", "SASS only", {{false, false, true}}}};

// The results of `make(pane)`.
template <typename Make>
auto for_each_pane(Make make) {
  PerPane<decltype(make(Pane::source))> values{};
  for (const PaneKind& kind : all_panes) values[kind.pane] = make(kind.pane);
  return values;
}

}  // namespace lanescope::ui
