#pragma once

#include "core/compare/comparison.hpp"
#include "ui/scene/listing.hpp"
#include "ui/scene/open_profile.hpp"

namespace lanescope::ui {

// Made on a worker thread, as its profiles are.
struct OpenComparison {
  OpenComparison(std::shared_ptr<const OpenProfile> old, std::shared_ptr<const OpenProfile> recent,
                 const std::optional<Both<std::size_t>>& only = {})
      : profiles{std::move(old), std::move(recent)},
        comparison(profiles[before]->survey, profiles[after]->survey, only) {}

  Both<std::shared_ptr<const OpenProfile>> profiles;
  Comparison comparison;
};

// One compared kernel as it is shown: source beside source, or SASS beside SASS if either has no lines.
struct ComparisonScene {
  // Without a topic, it takes that of the first finding that went or came.
  ComparisonScene(std::shared_ptr<const OpenComparison> open, std::size_t number, const Topic* wanted);

  std::shared_ptr<const OpenComparison> opened;
  const ComparedKernel& kernel;
  const Topic& topic;
  bool is_aligned = false;
  Both<std::unique_ptr<Listing>> listings;  // null where the kernel is missing
};

}  // namespace lanescope::ui
