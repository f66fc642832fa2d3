#include "core/model/profile.hpp"

#include <set>

namespace lanescope {

std::vector<std::vector<std::uint32_t>> Ptx::instructions_by_line() const {
  std::vector<std::vector<std::uint32_t>> instructions(lines.size());
  for (std::uint32_t i = 0; i < line_of.size(); ++i) {
    if (line_of[i] > 0) instructions[line_of[i] - 1].push_back(i);
  }
  return instructions;
}

void shorten_paths(std::vector<SourceFile>& sources) {
  // Read backwards and sorted, the path that ends most like another stands next to it.
  std::set<std::string> backwards;
  const auto reversed = [](const std::string& path) { return std::string(path.rbegin(), path.rend()) + '/'; };
  for (const SourceFile& source : sources) backwards.insert(reversed(source.path));
  for (SourceFile& source : sources) {
    const auto own = backwards.find(reversed(source.path));
    const auto shared_with = [&](const std::string& other) -> std::size_t {
      return std::ranges::mismatch(*own, other).in1 - own->begin();
    };
    const std::size_t shared = std::max(own == backwards.begin() ? 0 : shared_with(*std::prev(own)),
                                        std::next(own) == backwards.end() ? 0 : shared_with(*std::next(own)));
    const std::size_t length = std::min(own->find('/', shared), source.path.size());
    source.short_path = source.path.substr(length + 1 < source.path.size() ? source.path.size() - length : 0);
  }
}

}  // namespace lanescope
