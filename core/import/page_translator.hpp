#pragma once

#include "core/import/importer.hpp"
#include "core/import/ncu_report.hpp"
#include "core/record/binaries.hpp"

namespace lanescope {

// Puts Nsight Compute's launches into the form in which a recording leaves them, so that one builder serves both.
class PageTranslator {
 public:
  PageTranslator(const ImportRequest& request, const std::map<NcuLine, std::string_view>& source_lines);

  void add(const NcuLaunch& launch, const LaunchDetails& details);
  Profile finish();

 private:
  std::vector<std::string> symbols_of(const NcuLaunch& launch, const std::vector<Stretch>& runs);
  static void add_lines(Binary& binary, const std::string& symbol, Stretch function);
  void add_listed_text(SourceFile& source) const;

  const ImportRequest& request_;
  const std::map<NcuLine, std::string_view>& source_lines_;
  Spool spool_;
  Binaries binaries_;
  std::map<std::pair<std::string_view, std::size_t>, std::uint32_t> binary_numbers_;  // by kernel and size
  std::map<std::tuple<std::string, std::string, std::uint32_t>, std::size_t> positions_;
};

}  // namespace lanescope
