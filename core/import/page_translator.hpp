#pragma once

#include "core/import/importer.hpp"
#include "core/import/ncu_report.hpp"
#include "core/import/source_search.hpp"
#include "core/machine_code/line_table.hpp"
#include "core/model/profile_builder.hpp"

namespace lanescope {

// Sums Nsight Compute's launches by kernel, and makes a profile of them. The launches must outlive it.
class PageTranslator {
 public:
  PageTranslator(const ImportRequest& request, const std::map<NcuLine, std::string_view>& source_lines);

  void add(const NcuLaunch& launch, const LaunchDetails& details);
  Profile finish(const std::set<std::string_view>& without_counts);

 private:
  struct ListedFunction {
    NcuFunction instructions;
    std::vector<std::string> sass;
  };
  struct ListedKernel {
    KernelSums sums;
    Device device;
    std::map<std::string, ListedFunction> functions;
  };

  [[nodiscard]] std::vector<std::string> symbols_of(const NcuLaunch& launch,
                                                    const std::vector<NcuFunction>& functions) const;
  CodeBuilder::Section describe(const std::string& symbol, const ListedFunction& function, CodeBuilder& code);
  std::uint32_t source_of(const CompiledFile& file);
  void add_listed_text(SourceFile& source) const;

  const ImportRequest& request_;
  const std::map<NcuLine, std::string_view>& source_lines_;
  SourceSearch search_;
  std::optional<MappedFile> cubin_file_;
  std::optional<Cubin> cubin_;
  LineTable cubin_lines_;

  std::vector<ListedKernel> kernels_;
  std::map<std::tuple<std::string, std::string, std::size_t>, std::size_t> positions_;  // by device, symbol and size
  ProfileBuilder builder_;
  std::map<std::string, std::uint32_t> source_indices_;
};

}  // namespace lanescope
