#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/symbol_names.hpp"
#include "core/analysis/lines.hpp"
#include "core/analysis/notices.hpp"
#include "core/profile/source_text.hpp"
#include "core/report/report.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::string json_text(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

void add_counts(Json& out, const Counts& counts) {
  out.get_ref<Json::object_t&>().reserve(out.size() + metrics.size());  // growing would copy all that it holds
  for (const MetricName& name : metrics) out[std::string(name.stored)] = or_null(counts[name.metric]);
}

Json place_json(const std::optional<Place>& place, const Profile& profile) {
  if (!place) return {{"file", nullptr}, {"line", nullptr}};
  return {{"file", profile.sources[place->file].path}, {"line", place->line}};
}

Json lines_json(const KernelCounts& counts, const Profile& profile, const std::vector<SourceText>& texts) {
  Json lines = Json::array();
  for (const Line& line : innermost_lines(counts)) {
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
    const std::vector<Place> chain = chain_of(code, i);
    Json& out = instructions.emplace_back(place_json(place_of(code, i), profile));
    out["inlined_at"] = Json::array();
    for (std::size_t depth = 1; depth < chain.size(); ++depth)
      out["inlined_at"].push_back(place_json(chain[depth], profile));
    out["offset"] = code.offsets[i];
    out["sass"] = code.sass[i].empty() ? Json() : Json(code.sass[i]);
    add_counts(out, counts.of(i));
  }
  return instructions;
}

Json kernel_json(const ReportRequest& request, const Kernel& kernel, const std::vector<SourceText>& texts) {
  const KernelCounts counts(kernel);
  const Counts& total = counts.total();
  Json out{{"name", demangled(kernel.symbol)},
           {"symbol", kernel.symbol},
           {"device", request.profile.devices[kernel.device].name},
           {"launches", kernel.launches()},
           {"measured_launches", kernel.measured_launches()},
           {"unmeasured", kernel.unmeasured},
           {"shapes", Json::array()}};
  for (std::size_t i = 0; i < kernel.shapes.size(); ++i) {
    const Shape& shape = kernel.shapes[i].shape;
    Json& of_shape = out["shapes"].emplace_back(Json{
        {"block", or_null(shape.block)}, {"launches", shape.launches}, {"measured_launches", shape.measured_launches}});
    add_counts(of_shape, counts.of_shape(i));
  }
  add_counts(out, total);
  out["warp_execution_efficiency"] = total.ran() ? Json(total.warp_execution_efficiency()) : Json();
  out["warp_nonpred_execution_efficiency"] = total.ran() ? Json(total.warp_nonpred_execution_efficiency()) : Json();
  out["estimated_lost"] = kernel.is_sampled() ? Json(total.weighted_lost()) : Json();
  out["lines"] = lines_json(counts, request.profile, texts);
  if (request.with_sass) out["instructions"] = instructions_json(counts, request.profile);
  return out;
}

}  // namespace

std::string json_report(const ReportRequest& request) {
  const Profile& profile = request.profile;
  const std::vector<SourceText> texts = texts_of(profile);
  // Kernel by kernel, as the tree of a whole report takes ten times the memory of its text.
  std::vector<std::string> kernels(request.kernels.size());
  for_each_index(kernels.size(), [&](std::size_t i) {
    kernels[i] = json_text(kernel_json(request, profile.kernels[request.kernels[i]], texts));
  });
  return fmt::format("{{\"schema\":1,\"command\":{},\"partial\":{},\"notices\":{},\"kernels\":[\n{}\n]}}\n",
                     json_text(profile.run.command), profile.run.partial,
                     json_text(notices_about(profile, request.kernels)), fmt::join(kernels, ",\n"));
}

}  // namespace lanescope
