#include "core/diagnosis/topic.hpp"

#include <format>
#include <ranges>

#include "core/support/text.hpp"

namespace lanescope {

std::vector<std::pair<std::string_view, std::string_view>> Explanation::rows() const {
  std::vector<std::pair<std::string_view, std::string_view>> all{{"Cost", cost}, {"Why", why}, {"Try", remedy}};
  std::erase_if(all, [](const auto& row) { return row.second.empty(); });
  return all;
}

std::string Explanation::details() const { return join(rows() | std::views::values, "\n"); }

bool Topic::was_measured(const Counts& counts) const {
  return std::ranges::all_of(needs, [&](Metric metric) { return counts[metric].has_value(); });
}

std::string Topic::describe_whole(const Counts& counts) const { return counted(whole(counts), unit); }

std::string Topic::describe_share(const Finding& finding) {
  return (finding.is_estimate() ? "an estimated " : "") + percent(finding.share_of_kernel);
}

std::string Topic::describe_loss(std::string_view verb, const Finding& finding) const {
  return std::format("it {} {} of the kernel's {}s, and {} of all{}", verb, describe_share(finding), unit,
                     percent(finding.share_of_all), finding.is_among_some ? " that were measured" : "");
}

}  // namespace lanescope
