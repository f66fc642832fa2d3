#include "core/compare/comparison.hpp"

#include <cmath>
#include <format>
#include <set>

#include "core/model/symbol_names.hpp"
#include "core/support/error.hpp"
#include "core/support/parallel.hpp"

namespace lanescope {
namespace {

using KernelPair = Both<std::optional<std::size_t>>;

std::vector<KernelPair> pair_kernels(Both<const Survey*> surveys) {
  std::vector<KernelPair> pairs;
  Both<std::vector<std::size_t>> left{surveys[before]->kernels(), surveys[after]->kernels()};
  for (const auto key : {+[](const std::string& symbol) { return symbol; }, +short_name}) {
    std::multimap<std::string, std::size_t> old;
    for (const std::size_t kernel : left[before])
      old.emplace(key(surveys[before]->profile().kernels[kernel].symbol), kernel);
    std::erase_if(left[after], [&](std::size_t kernel) {
      const auto [match, end] = old.equal_range(key(surveys[after]->profile().kernels[kernel].symbol));
      if (match == end) return false;
      pairs.push_back({old.extract(match).mapped(), kernel});
      return true;
    });
    left[before].clear();
    for (const auto& [name, kernel] : old) left[before].push_back(kernel);
  }
  for (const std::size_t kernel : left[after]) pairs.push_back({std::nullopt, kernel});
  for (const std::size_t kernel : left[before]) pairs.push_back({kernel, std::nullopt});
  return pairs;
}

void compare_lines(ComparedKernel& kernel, Both<const Profile*> profiles, const Both<std::vector<SourceText>>& texts) {
  Both<std::vector<Line>> lines;
  for (const Side side : {before, after}) {
    if (kernel.counts[side] != nullptr) lines[side] = lines_of(*kernel.counts[side], *profiles[side], Inlining::own);
  }
  for (const std::vector<LinePair>& file : pair_lines(profiles, texts, lines)) {
    std::vector<ComparedLine>& rows = kernel.files.emplace_back();
    for (const LinePair& pair : file) {
      ComparedLine& row = rows.emplace_back(ComparedLine{pair});
      for (const Side side : {before, after}) {
        const auto line = std::ranges::lower_bound(lines[side], pair.places[side], std::less(), &Line::place);
        if (pair.places[side] && line != lines[side].end() && line->place == pair.places[side])
          row.counts[side] = line->counts;
      }
    }
  }
}

// A finding has stayed if one of its kind stands on the line that its own is paired with.
void compare_findings(ComparedKernel& kernel, Both<const Profile*> profiles,
                      Both<std::vector<const Finding*>> findings) {
  std::map<std::optional<Place>, std::optional<Place>> earlier_place;
  for (const std::vector<ComparedLine>& file : kernel.files) {
    for (const ComparedLine& line : file) {
      if (line.pair.places[after]) earlier_place[line.pair.places[after]] = line.pair.places[before];
    }
  }
  const auto place_of = [&](Side side, const Finding& finding) {
    const bool has_line = finding.cause.kind->is_in_the_code;
    return has_line ? own_place_of(kernel.counts[side]->kernel().code, finding.cause.instruction, *profiles[side])
                    : std::nullopt;
  };
  for (const Finding* finding : findings[after]) {
    const std::optional<Place> place = earlier_place[place_of(after, *finding)];
    const auto match = std::ranges::find_if(findings[before], [&](const Finding* old) {
      return old->cause.kind == finding->cause.kind && place_of(before, *old) == place;
    });
    if (match == findings[before].end()) {
      kernel.come.push_back(finding);
    } else {
      kernel.stayed.push_back({*match, finding});
      findings[before].erase(match);
    }
  }
  kernel.gone = findings[before];
}

double size_of_change(const ComparedKernel& kernel) {
  double size = std::abs(kernel.change(measures::warp_instructions).growth());
  for (const Topic* topic : all_topics()) {
    if (!topic->measures.empty()) size += std::abs(kernel.change(topic->measures.front()).growth());
  }
  return size + std::abs(kernel.change(measures::inactive).growth()) / warp_size;
}

}  // namespace

Change ComparedKernel::change(const Measure& measure) const {
  Change change{&measure};
  for (const Side side : {before, after}) {
    if (counts[side] != nullptr) change.set(side, counts[side]->total(), counts[side]->kernel());
  }
  return change;
}

Change ComparedKernel::change(const Measure& measure, const ComparedLine& line) const {
  Change change{&measure};
  for (const Side side : {before, after}) {
    if (counts[side] != nullptr)
      change.set(side, line.counts[side].value_or(counts[side]->of(std::span<const std::uint32_t>())),
                 counts[side]->kernel());
  }
  return change;
}

std::vector<Change> ComparedKernel::changes() const {
  std::vector<Change> all;
  for (const Measure* measure : measures::all()) {
    if (const Change own = change(*measure); own.values[before] > 0 || own.values[after] > 0) all.push_back(own);
  }
  return all;
}

std::optional<double> ComparedKernel::speed_up() const {
  const auto [old, recent] = change(measures::time).values;
  return old && recent > 0 ? std::optional(*old / *recent) : std::nullopt;
}

std::optional<double> ComparedKernel::noise() const {
  const Change time = change(measures::time);
  return speed_up() ? std::optional(time.doubt / std::max(*time.values[before], *time.values[after])) : std::nullopt;
}

const Finding* ComparedKernel::forecast() const {
  const auto gain_of = [](const Finding* finding) { return finding->gain ? finding->gain->expected : 0; };
  std::vector<const Finding*> mended = gone;
  for (const Both<const Finding*>& both : stayed) {
    const auto loss = [&](Side side) {
      return Counts::ratio(both[side]->cause.lost, counts[side]->kernel().measured_launches());
    };
    if (loss(after) < loss(before) / 2) mended.push_back(both[before]);
  }
  const auto best = std::ranges::max_element(mended, {}, gain_of);
  return best != mended.end() && (*best)->gain ? *best : nullptr;
}

std::string_view ComparedKernel::verdict() const {
  constexpr double most_noise_of_a_tie = 0.1;
  if (!is_in_both()) return counts[after] != nullptr ? "added" : "removed";
  const Change time = change(measures::time);
  const bool can_tell = speed_up() && (time.verdict() != Change::Verdict::same || noise() <= most_noise_of_a_tie);
  return can_tell ? time.verdict_name() : verdict_by_counts();
}

std::string_view ComparedKernel::verdict_by_counts() const {
  std::set<Change::Verdict> verdicts;
  for (const Measure* measure : measures::all()) {
    // Predication on branches comes and goes with any edit, and is no waste.
    if (measure != &measures::predicated_off && measure != &measures::time) verdicts.insert(change(*measure).verdict());
  }
  if (verdicts.contains(Change::Verdict::better)) return verdicts.contains(Change::Verdict::worse) ? "mixed" : "better";
  if (verdicts.contains(Change::Verdict::worse)) return "worse";
  return verdicts.contains(Change::Verdict::same) ? "same" : "not measured";
}

std::size_t only_kernel_of(const Survey& survey) {
  if (survey.kernels().size() == 1) return survey.kernels().front();
  std::vector<std::string> symbols;
  for (const std::size_t kernel : survey.kernels()) symbols.push_back(survey.profile().kernels[kernel].symbol);
  throw Error("Several kernels match: {}. Name just one, between ^ and $ if need be.", list_kernel_names(symbols));
}

Comparison::Comparison(const Survey& old, const Survey& recent, const std::optional<Both<std::size_t>>& only)
    : surveys{&old, &recent}, texts{texts_of(old.profile()), texts_of(recent.profile())} {
  const Both<const Profile*> profiles{&old.profile(), &recent.profile()};
  Both<std::vector<std::vector<const Finding*>>> findings;  // by kernel
  for (const Side side : {before, after}) {
    findings[side].resize(profiles[side]->kernels.size());
    for (const Finding& finding : surveys[side]->findings()) {
      if (finding.topic->names_hot_lines) continue;  // some line is always the hottest
      for (const Finding& part : finding.parts()) findings[side][part.kernel].push_back(&part);
    }
  }
  const std::vector<KernelPair> pairs =
      only ? std::vector{KernelPair{(*only)[before], (*only)[after]}} : pair_kernels(surveys);
  std::vector<ComparedKernel> unsorted(pairs.size());
  std::vector<std::pair<std::pair<bool, double>, std::size_t>> order(pairs.size());
  for_each_index(pairs.size(), [&](std::size_t i) {
    ComparedKernel& kernel = unsorted[i];
    Both<std::vector<const Finding*>> own;
    for (const Side side : {before, after}) {
      if (!pairs[i][side]) continue;
      kernel.counts[side] = &surveys[side]->of(*pairs[i][side]).counts;
      const std::string name = short_name(kernel.counts[side]->kernel().symbol);
      kernel.name = only && side == after && kernel.name != name ? std::format("{} → {}", kernel.name, name) : name;
      own[side] = findings[side][*pairs[i][side]];
    }
    compare_lines(kernel, profiles, texts);
    compare_findings(kernel, profiles, own);
    order[i] = {{kernel.verdict() == "same" && kernel.verdict_by_counts() == "same", -size_of_change(kernel)}, i};
  });
  std::ranges::sort(order);
  for (const auto& [rank, i] : order) kernels.push_back(std::move(unsorted[i]));
}

}  // namespace lanescope
