#include "core/report/json_findings.hpp"

#include "core/findings/finding_words.hpp"

namespace lanescope {

Json gain_json(const Gain& gain) { return {{"low", gain.low}, {"expected", gain.expected}, {"high", gain.high}}; }

Json finding_json(const Finding& finding, const Survey& survey) {
  const Cause& cause = finding.cause;
  const Kernel& kernel = survey.profile().kernels[finding.kernel];
  const FindingWords words = words_for(finding, survey);
  Json out{{"kind", cause.kind->name}, {"kernel", kernel.symbol}};
  out.update(place_json(own_place_of(kernel.code, cause.instruction, survey.profile()), survey.profile()));
  out.update({{"offset", kernel.code.offsets[cause.instruction]},
              {"lost", finding.topic->bar ? Json(cause.lost) : Json()},
              {"share_of_lost", finding.share_of_lost},
              {"share_of_kernel", finding.share_of_kernel},
              {"importance", describe(finding.importance)},
              {"estimate", finding.is_estimate()},
              {"kernel_seconds", Json(finding.kernel_seconds)},
              {"what", words.what},
              {"remedy", words.remedy}});
  out["gain"] = finding.gain ? gain_json(*finding.gain) : Json();
  out["seconds_saved"] = Json(finding.seconds_saved());
  out["form"] = Json(cause.form_name());
  out["places"] = finding.places.size();
  Json& parts = out["parts"] = Json::array();
  for (const Cause& part : finding.places) {
    parts.emplace_back(chain_json(kernel.code, part.instruction, survey.profile()))["lost"] =
        finding.topic->bar ? Json(part.lost) : Json();
  }
  Json& others = out["other_kernels"] = Json::array();
  for (const Finding& part : finding.parts().subspan(1)) others.push_back(survey.profile().kernels[part.kernel].symbol);
  finding.topic->add_to_finding(out, finding);
  return out;
}

}  // namespace lanescope
