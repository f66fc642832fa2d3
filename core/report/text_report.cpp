

#include <format>

#include "core/analysis/descriptions.hpp"
#include "core/model/symbol_names.hpp"
#include "core/report/text_findings.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr std::string_view text_legend = "█ working  ▒ predicated off  ░ inactive";

std::string efficiency_lines(const KernelCounts& counts) {
  const Kernel& kernel = counts.kernel();
  std::string text = std::format("  {}\n", describe_efficiency(counts));
  if (const std::string spread = describe_spread(counts); !spread.empty())
    text += std::format("  {}\n", printable(spread));
  for (std::size_t i = 0; i < kernel.shapes.size() && kernel.shapes.size() > 1; ++i) {
    const Counts own = counts.of_shape(i);
    text += std::format("    {}{}\n", describe_shape(kernel.shapes[i].shape),
                        own.ran() ? ": " + describe_efficiency(own) : "");
  }
  return text;
}

std::string kernel_section(const ReportRequest& request, const KernelAnalysis& analysis,
                           const std::vector<SourceText>& texts) {
  const KernelCounts& counts = analysis.counts;
  const Kernel& kernel = counts.kernel();
  const Counts& total = counts.total();
  std::string text =
      std::format("\n{}\n  {}, {}, {}\n", printable(demangled(kernel.symbol)), describe_launches(kernel),
                  describe_blocks(kernel), printable(describe_device(request.profile().devices[kernel.device])));
  if (const std::optional<KernelTime> time = KernelTime::of(kernel); time && time->total > 0) {
    text += std::format("  {}{}, {} of the measured time\n", capitalised(time->describe(time->total)),
                        kernel.wanted_launches() > 1 ? std::format(" ({} a launch)", describe_time(time->each)) : "",
                        percent(time->total / request.survey.seconds()));
  }
  if (const std::string engines = describe_engines(kernel); !engines.empty())
    text += std::format("  {}\n", printable(capitalised(engines)));
  if (total.ran()) text += efficiency_lines(counts);
  const TextOptions options{texts, request.with_sass, request.inlining.value_or(Inlining::own), request.with_ptx};
  for (const Topic* topic : all_topics()) text += topic->report_text(analysis.in(*topic), options);
  return text;
}

}  // namespace

std::string text_report(const ReportRequest& request) {
  const Profile& profile = request.profile();
  const std::vector<SourceText> texts = texts_of(profile);
  std::vector<std::string> sections(request.survey.kernels().size());
  for_each_index(sections.size(), [&](std::size_t i) {
    sections[i] = kernel_section(request, request.survey.of(request.survey.kernels()[i]), texts);
  });
  return std::format("{}\n\n{}{}\nKernels ({}):\n{}", printable(describe_run(profile.run)), notice_lines(request),
                     finding_lines(request, texts, false), text_legend, join(sections, ""));
}

}  // namespace lanescope
