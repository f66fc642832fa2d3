#include "core/import/source_search.hpp"

#include <algorithm>
#include <vector>

#include "core/support/error.hpp"

namespace lanescope {
namespace {

constexpr std::size_t max_files = 1'000'000;

std::ptrdiff_t common_tail(const fs::path& one, const fs::path& other) {
  const std::vector<fs::path> ones(one.begin(), one.end());
  const std::vector<fs::path> others(other.begin(), other.end());
  return std::ranges::mismatch(ones.rbegin(), ones.rend(), others.rbegin(), others.rend()).in1 - ones.rbegin();
}

}  // namespace

SourceSearch::SourceSearch(const fs::path& folder) {
  if (folder.empty()) return;
  for (const fs::directory_entry& file :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    by_name_.emplace(file.path().filename(), file.path());
    if (by_name_.size() > max_files) {
      throw Error("{} holds more than {} files. Name a folder that is nearer to the sources.", folder.string(),
                  max_files);
    }
  }
}

fs::path SourceSearch::find(const fs::path& compiled) const {
  // Of two that end alike, the one that is less deep.
  std::multimap<std::pair<std::ptrdiff_t, std::ptrdiff_t>, fs::path> ranked;
  for (auto [file, end] = by_name_.equal_range(compiled.filename()); file != end; ++file) {
    const fs::path& path = file->second;
    ranked.emplace(std::pair(-common_tail(compiled.lexically_normal(), path), std::distance(path.begin(), path.end())),
                   path);
  }
  return ranked.empty() || ranked.count(ranked.begin()->first) > 1 ? fs::path() : ranked.begin()->second;
}

}  // namespace lanescope
