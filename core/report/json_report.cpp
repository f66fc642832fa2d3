
#include "core/analysis/distribution.hpp"
#include "core/analysis/lines.hpp"
#include "core/analysis/notices.hpp"
#include "core/model/symbol_names.hpp"
#include "core/report/json_findings.hpp"
#include "core/report/report.hpp"
#include "core/sass/live_registers.hpp"
#include "core/sources/source_text.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

void add_counts(Json& out, const Counts& counts) {
  reserve_fields(out, metrics.size() + all_topics().size() + 3);
  for (const MetricName& name : metrics) out[std::string(name.stored)] = Json(counts[name.metric]);
  out["unsampled_threads"] = counts.unsampled_threads();
  for (const Topic* topic : all_topics()) topic->add_to_counts(out, counts);
}

Json histogram_json(const Kernel& kernel, std::span<const std::uint32_t> instructions) {
  const std::optional<Distribution> distribution = Distribution::of(kernel, instructions);
  if (distribution) return distribution->histogram();
  return kernel.engines.by_blocks > 0 ? Json(Activity().warps) : Json();
}

Json engine_json(const Kernel& kernel, const Run& run) {
  if (kernel.engines.by_blocks > 0) return kernel.engines.by_blocks == kernel.measured_launches() ? "blocks" : "both";
  return kernel.measured_launches() == 0 || run.date.empty() ? Json() : Json("cupti");
}

Json lines_json(const ReportRequest& request, const KernelCounts& counts, const std::vector<SourceText>& texts) {
  const Profile& profile = request.profile();
  Json lines = Json::array();
  for (const Line& line : lines_of(counts, profile, request.inlining.value_or(Inlining::written))) {
    if (!line.counts.ran()) continue;
    Json& out = lines.emplace_back(place_json(line.place, profile));
    out["text"] = line.place ? Json(texts[line.place->file].line(line.place->line)) : Json();
    add_counts(out, line.counts);
    out["active_histogram"] = histogram_json(counts.kernel(), line.instructions);
  }
  return lines;
}

Json ptx_json(const KernelCounts& counts) {
  const Ptx& ptx = counts.kernel().code.ptx;
  Json lines = ptx.lines.empty() ? Json() : Json::array();
  for (const std::vector<std::uint32_t>& instructions : ptx.instructions_by_line()) {
    Json line{{"line", lines.size() + 1}, {"text", ptx.lines[lines.size()]}, {"offsets", Json::array()}};
    for (const std::uint32_t i : instructions) line["offsets"].push_back(counts.kernel().code.offsets[i]);
    if (!instructions.empty()) add_counts(line, counts.of(instructions));
    lines.push_back(std::move(line));
  }
  return lines;
}

Json instructions_json(const KernelCounts& counts, const Profile& profile) {
  const Code& code = counts.kernel().code;
  const std::vector<std::uint8_t> live = live_registers(code, FlowGraph(code, {}));
  Json instructions = Json::array();
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    Json& out = instructions.emplace_back(chain_json(code, i, profile));
    out["sass"] = code.sass[i].empty() ? Json() : Json(code.sass[i]);
    out["live_registers"] = code.sass[i].empty() ? Json() : Json(live[i]);
    add_counts(out, counts.of(i));
    out["active_histogram"] = histogram_json(counts.kernel(), std::span(&i, 1));
  }
  return instructions;
}

Json kernel_json(const ReportRequest& request, const KernelAnalysis& analysis, const std::vector<SourceText>& texts) {
  const KernelCounts& counts = analysis.counts;
  const Kernel& kernel = counts.kernel();
  const Counts& total = counts.total();
  const std::string& device = request.profile().devices[kernel.device].name;
  Json out{{"name", demangled(kernel.symbol)},
           {"symbol", kernel.symbol},
           {"device", device.empty() ? Json() : Json(device)},
           {"launches", kernel.launches()},
           {"measured_launches", kernel.measured_launches()},
           {"unmeasured", kernel.unmeasured},
           {"engine", engine_json(kernel, request.profile().run)},
           {"left_to_cupti", kernel.engines.left_to_cupti},
           {"shapes", Json::array()}};
  reserve_fields(out, 48);
  const std::optional<KernelTime> time = KernelTime::of(kernel);
  out["seconds"] = time ? Json(time->total) : Json();
  out["time"] = !time ? Json()
                      : Json{{"seconds_per_launch", time->each},
                             {"doubt", time->doubt},
                             {"share", time->total / request.survey.seconds()},
                             {"estimate", time->is_estimate},
                             {"upper_bound", time->is_upper_bound},
                             {"timed_launches", kernel.duration.timed_launches}};
  for (std::size_t i = 0; i < kernel.shapes.size(); ++i) {
    const Shape& shape = kernel.shapes[i].shape;
    Json& of_shape = out["shapes"].emplace_back(Json{
        {"block", Json(shape.block)}, {"launches", shape.launches}, {"measured_launches", shape.measured_launches}});
    add_counts(of_shape, counts.of_shape(i));
    for (const Topic* topic : all_topics()) topic->add_to_shape(of_shape, shape, analysis.in(*topic));
  }
  add_counts(out, total);
  for (const Topic* topic : all_topics()) topic->add_to_kernel(out, analysis.in(*topic));
  out["lines"] = lines_json(request, counts, texts);
  if (request.with_ptx) out["ptx"] = ptx_json(counts);
  if (request.with_sass) out["instructions"] = instructions_json(counts, request.profile());
  return out;
}

}  // namespace

std::string json_report(const ReportRequest& request) {
  const Profile& profile = request.profile();
  const std::vector<SourceText> texts = texts_of(profile);
  std::vector<std::string> kernels(request.survey.kernels().size());
  for_each_index(kernels.size(), [&](std::size_t i) {
    kernels[i] = json_text(kernel_json(request, request.survey.of(request.survey.kernels()[i]), texts), Letters::ascii);
  });
  Json head{{"schema", 1},
            {"command", profile.run.command},
            {"partial", profile.run.partial},
            {"notices", notices_about(profile, request.survey.kernels())}};
  std::map<const Finding*, std::size_t> ranks;
  for (const Finding* finding : request.ranked()) ranks.emplace(finding, ranks.size() + 1);
  for (const Topic* topic : all_topics()) {
    Json& list = head.emplace(topic->json_list, Json::array()).first.value();
    for (const Finding* finding : request.ranked(topic))
      list.emplace_back(finding_json(*finding, request.survey))["rank"] = ranks[finding];
  }
  return json_text(head, "kernels", kernels, Letters::ascii);
}

}  // namespace lanescope
