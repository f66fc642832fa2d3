#include <fmt/format.h>

#include "common/symbol_names.hpp"
#include "core/analysis/lines.hpp"
#include "core/analysis/notices.hpp"
#include "core/binary/instruction.hpp"
#include "core/causes/words.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/json_parts.hpp"
#include "core/support/parallel.hpp"
#include "cupti_collector/spool/records_json.hpp"

namespace lanescope {
namespace {

void add_counts(Json& out, const Counts& counts) {
  out.get_ref<Json::object_t&>().reserve(out.size() + metrics.size() + 2);  // growing would copy all that it holds
  for (const MetricName& name : metrics) out[std::string(name.stored)] = or_null(counts[name.metric]);
  out["shared_wavefronts_excess"] = counts.was_measured(Topic::shared) ? Json(counts.excess_wavefronts()) : Json();
  out["global_sectors_excess"] = counts.was_measured(Topic::global) ? Json(counts.excess_sectors()) : Json();
}

// The instruction's line, with the lines that it is inlined at.
Json chain_json(const Code& code, std::uint32_t instruction, const Profile& profile) {
  const std::vector<Place> chain = chain_of(code, instruction);
  Json out = place_json(place_of(code, instruction), profile);
  Json& callers = out["inlined_at"] = Json::array();
  for (std::size_t depth = 1; depth < chain.size(); ++depth) callers.push_back(place_json(chain[depth], profile));
  out["offset"] = code.offsets[instruction];
  return out;
}

void add_causes(Json& out, const KernelAnalysis& analysis, const Profile& profile) {
  const KernelCounts& counts = analysis.counts;
  Json inactive = Json::array();
  Json predicated = Json::array();
  for (const Cause& cause : analysis.idle.all()) {
    const bool is_blue = cause.kind == CauseKind::predication;
    Json entry = is_blue ? Json{{"predicated_off", cause.lost}, {"traced", cause.exact}}
                         : Json{{"kind", words_for(cause.kind).name}, {"inactive", cause.lost}, {"exact", cause.exact}};
    entry.update(chain_json(counts.kernel().code, cause.instruction, profile));
    (is_blue ? predicated : inactive).push_back(std::move(entry));
  }
  out["causes"] = std::move(inactive);
  out["predication"] = counts.total()[Metric::predicated_on] ? std::move(predicated) : Json();
}

void add_branches(Json& out, const KernelCounts& counts, const Profile& profile) {
  const Code& code = counts.kernel().code;
  Json branches = Json::array();
  Branching all;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    const Branching own = branching_of(counts, std::span(&i, 1));
    all = {all.executions + own.executions, all.divergent + own.divergent};
    if (own.executions == 0 || (own.divergent == 0 && !Instruction(code.sass[i]).is_conditional())) continue;
    branches.emplace_back(chain_json(code, i, profile))
        .update(
            {{"executions", own.executions}, {"divergent", own.divergent}, {"divergence_rate", own.divergence_rate()}});
  }
  out["branch_efficiency"] = all.executions > 0 ? Json(all.efficiency()) : Json();
  out["branches"] = counts.total()[Metric::divergent_branches] ? std::move(branches) : Json();
}

Json lines_json(const ReportRequest& request, const KernelCounts& counts, const std::vector<SourceText>& texts) {
  const Profile& profile = request.profile();
  Json lines = Json::array();
  for (const Line& line : lines_of(counts, profile, request.inlining.value_or(Inlining::written))) {
    if (!line.counts.ran()) continue;
    Json& out = lines.emplace_back(place_json(line.place, profile));
    out["text"] = line.place ? or_null(texts[line.place->file].line(line.place->line)) : Json();
    add_counts(out, line.counts);
  }
  return lines;
}

Json instructions_json(const KernelCounts& counts, const Profile& profile) {
  const Code& code = counts.kernel().code;
  Json instructions = Json::array();
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    Json& out = instructions.emplace_back(chain_json(code, i, profile));
    out["sass"] = code.sass[i].empty() ? Json() : Json(code.sass[i]);
    add_counts(out, counts.of(i));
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
           {"shapes", Json::array()}};
  out.get_ref<Json::object_t&>().reserve(40);  // growing would copy all that it holds
  for (std::size_t i = 0; i < kernel.shapes.size(); ++i) {
    const Shape& shape = kernel.shapes[i].shape;
    Json& of_shape = out["shapes"].emplace_back(Json{
        {"block", or_null(shape.block)}, {"launches", shape.launches}, {"measured_launches", shape.measured_launches}});
    add_counts(of_shape, counts.of_shape(i));
    of_shape["occupancy"] = occupancy_json(shape, kernel.resources, request.profile().devices[kernel.device]);
  }
  add_counts(out, total);
  out["warp_execution_efficiency"] = total.ran() ? Json(total.warp_execution_efficiency()) : Json();
  out["warp_nonpred_execution_efficiency"] =
      total.ran() && total[Metric::predicated_on] ? Json(total.warp_nonpred_execution_efficiency()) : Json();
  out["estimated_lost"] = kernel.is_sampled() ? Json(total.weighted_lost()) : Json();
  add_causes(out, analysis, request.profile());
  add_branches(out, counts, request.profile());
  out["spread"] = kernel.spread.processes > 1 ? Json(nlohmann::json(kernel.spread)) : Json();
  out["budget"] = budget_json(counts);
  out["counters"] = counters_json(kernel);
  out["lines"] = lines_json(request, counts, texts);
  if (request.with_sass) out["instructions"] = instructions_json(counts, request.profile());
  return out;
}

}  // namespace

std::string json_report(const ReportRequest& request) {
  const Profile& profile = request.profile();
  const std::vector<SourceText> texts = texts_of(profile);
  // Kernel by kernel, as the tree of a whole report takes ten times the memory of its text.
  std::vector<std::string> kernels(request.survey.kernels().size());
  for_each_index(kernels.size(), [&](std::size_t i) {
    kernels[i] = report_text(kernel_json(request, request.survey.of(request.survey.kernels()[i]), texts));
  });
  return fmt::format(
      "{{\"schema\":1,\"command\":{},\"partial\":{},\"notices\":{},\"findings\":{},\"memory_findings\":{},"
      "\"launch_findings\":{},\"kernels\":[\n{}\n]}}\n",
      report_text(profile.run.command), profile.run.partial,
      report_text(notices_about(profile, request.survey.kernels())),
      report_text(findings_json(request, {Topic::threads})),
      report_text(findings_json(request, {Topic::shared, Topic::global})),
      report_text(findings_json(request, {Topic::launch})), fmt::join(kernels, ",\n"));
}

}  // namespace lanescope
