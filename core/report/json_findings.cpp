#include "core/findings/finding_words.hpp"
#include "core/report/json_parts.hpp"

namespace lanescope {

Json finding_json(const Finding& finding, const Survey& survey) {
  const Cause& cause = finding.cause;
  const Kernel& kernel = survey.profile().kernels[finding.kernel];
  const FindingWords words = words_for(finding, survey);
  Json out{{"kind", words_for(cause.kind).name}, {"kernel", kernel.symbol}};
  out.update(place_json(own_place_of(kernel.code, cause.instruction, survey.profile()), survey.profile()));
  out.update({{"offset", kernel.code.offsets[cause.instruction]},
              {"lost", cause.topic() == Topic::launch ? Json() : Json(cause.lost)},
              {"share_of_lost", finding.share_of_lost},
              {"share_of_kernel", finding.share_of_kernel},
              {"importance", describe(finding.importance)},
              {"estimate", finding.is_estimate()},
              {"kernel_seconds", or_null(finding.kernel_seconds)},
              {"what", words.what},
              {"remedy", words.remedy}});
  if (cause.topic() == Topic::threads) out["most_warp_instructions_saved"] = finding.most_warp_instructions_saved();
  if (cause.topic() == Topic::shared || cause.topic() == Topic::global) out["ideal"] = cause.ideal;
  return out;
}

Json findings_json(const ReportRequest& request, std::initializer_list<Topic> topics) {
  Json all = Json::array();
  for (const Topic topic : topics) {
    for (const Finding& finding : request.ranked(topic)) all.push_back(finding_json(finding, request.survey));
  }
  return all;
}

}  // namespace lanescope
