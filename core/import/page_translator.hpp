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
  // A report may hold whole source files, and a CSV the lines that have code.
  struct Texts {
    std::map<std::string_view, std::string_view> files;
    std::map<NcuLine, std::string_view> lines;
  };

  PageTranslator(const ImportRequest& request, Texts texts);

  void add(const NcuLaunch& launch, const LaunchDetails& details);
  Profile finish(const std::set<std::string_view>& without_counts);

 private:
  struct Binary {
    explicit Binary(std::string_view bytes) : cubin(bytes), lines(read_line_table(cubin)), id(cubin_id(bytes)) {}

    Cubin cubin;
    LineTable lines;
    CubinId id;
  };
  struct ListedFunction {
    NcuFunction instructions;
    std::vector<std::string> sass;
  };
  struct ListedKernel {
    KernelSums sums;
    Device device;
    const Binary* binary = nullptr;
    std::map<std::string, ListedFunction> functions;
  };

  const Binary* binary_of(const LaunchDetails& details);
  [[nodiscard]] std::vector<std::string> symbols_of(const NcuLaunch& launch, const std::vector<NcuFunction>& functions,
                                                    const Binary* binary) const;
  CodeBuilder::Section describe(const std::string& symbol, const ListedKernel& kernel, CodeBuilder& code);
  std::uint32_t source_of(const CompiledFile& file);
  void add_listed_text(SourceFile& source) const;

  const ImportRequest& request_;
  Texts texts_;
  SourceSearch search_;
  std::optional<MappedFile> cubin_file_;
  std::optional<Binary> given_;
  std::map<const char*, std::optional<Binary>> embedded_;  // none if it cannot be read

  std::vector<ListedKernel> kernels_;
  // By device, cubin, symbol and size.
  std::map<std::tuple<std::string, std::optional<CubinId>, std::string, std::size_t>, std::size_t> positions_;
  ProfileBuilder builder_;
  std::map<std::string, std::uint32_t> source_indices_;
};

}  // namespace lanescope
