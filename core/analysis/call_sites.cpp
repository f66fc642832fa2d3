#include "core/analysis/call_sites.hpp"

#include <format>

#include "core/support/text.hpp"

namespace lanescope {

std::vector<Link> chain_links(const Profile& profile, const Code& code, std::uint32_t instruction) {
  std::vector<Link> links;
  for (const Place& place : chain_of(code, instruction)) links.push_back({describe(place, profile), place});
  return links;
}

std::vector<Link> call_site_links(const Profile& profile, const KernelCounts& counts, const Line& line) {
  std::map<Place, std::uint64_t> slots;
  for (const std::uint32_t i : line.instructions) {
    const std::vector<Place> chain = chain_of(counts.kernel().code, i);
    const auto own = std::ranges::find(chain, line.place);
    if (chain.end() - own > 1) slots[own[1]] += counts.of(i).slots();
  }
  std::vector<std::pair<Place, std::uint64_t>> callers(slots.begin(), slots.end());
  std::ranges::stable_sort(callers, std::greater(), [](const auto& caller) { return caller.second; });
  std::vector<Link> links;
  for (const auto& [place, own] : callers) {
    links.push_back({describe(place, profile), place});
    if (callers.size() > 1) links.back().text += std::format(" ({})", percent(line.counts.share_of_slots(own)));
  }
  return links;
}

}  // namespace lanescope
