#include "ui/comparing/comparison_scene.hpp"

#include "ui/comparing/paired_listing.hpp"
#include "ui/scene/navigation.hpp"
#include "ui/scene/sass_listing.hpp"

namespace lanescope::ui {
namespace {

const Topic& topic_that_changed(const ComparedKernel& kernel) {
  if (!kernel.gone.empty()) return *kernel.gone.front()->topic;
  return kernel.come.empty() ? main_topic() : *kernel.come.front()->topic;
}

}  // namespace

ComparisonScene::ComparisonScene(std::shared_ptr<const OpenComparison> open, std::size_t number, const Topic* wanted)
    : opened(std::move(open)),
      kernel(opened->comparison.kernels[number]),
      topic(on_rows(wanted != nullptr ? wanted : &topic_that_changed(kernel))) {
  const auto has_lines = [](const KernelCounts* counts) {
    return counts == nullptr ||
           std::ranges::any_of(counts->kernel().code.location, [](std::int32_t at) { return at != no_location; });
  };
  is_aligned = std::ranges::all_of(kernel.counts, has_lines);
  std::optional<int> worst;
  for (const Side side : {before, after}) {
    if (kernel.counts[side] == nullptr) continue;
    std::unique_ptr<Listing>& listing = listings[side];
    if (is_aligned) {
      listing = std::make_unique<PairedListing>(opened->comparison, kernel, side, topic);
    } else {
      listing = std::make_unique<SassListing>(*kernel.counts[side], topic, std::span<const std::uint32_t>());
      listing->set_look({});
    }
    listing->text_title.prepend(side == before ? "Before: " : "After: ");
    if (!is_aligned || !worst) worst = next_hot_row(*listing, 1);
    listing->current = worst;
  }
  if (is_aligned && listings[before] != nullptr) listings[before]->current = worst;
}

}  // namespace lanescope::ui
