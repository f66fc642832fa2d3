#include "core/report/sources_report.hpp"

#include <format>

#include "core/support/text.hpp"

namespace lanescope {

std::string describe_size_of(const SourceFile& source) {
  return source.bytes ? counted(source.bytes->size(), "byte") : "not stored";
}

std::string sources_report(const Profile& profile) {
  std::string text;
  for (const SourceFile& source : profile.sources)
    text += std::format("{:>16}  {}\n", describe_size_of(source), printable(source.path));
  return text;
}

}  // namespace lanescope
