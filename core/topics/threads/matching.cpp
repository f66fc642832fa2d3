#include "core/topics/threads/matching.hpp"

#include <cmath>
#include <utility>

namespace lanescope::threads {
namespace {

constexpr int max_rounds = 40;
constexpr double tolerance = 0.005;

// A match in which the warp decides as one, or else each thread by itself.
struct Candidate : Match {
  bool is_as_one = false;
  double chance = 1;  // of one choice of its threads, by the last guess at the branch's habit

  [[nodiscard]] unsigned others() const { return before - after; }
  [[nodiscard]] unsigned diverges() const { return after > 0 && others() > 0 ? 1 : 0; }
};

// Each starts with the number of ways in which its threads can be chosen.
std::vector<Candidate> candidates_for(const Parting& parting) {
  std::vector<Candidate> candidates;
  for (unsigned before = 1; before <= warp_size; ++before) {
    double ways = 1;
    for (unsigned after = 0; after <= before && parting.all[before] > 0; ++after) {
      const unsigned others = before - after;
      const bool occurs = (after == 0 || parting.one_way[after] > 0) &&
                          (others == 0 || !parting.other_way || (*parting.other_way)[others] > 0);
      if (occurs) candidates.push_back({{before, after, ways}});
      if (occurs && (after == 0 || others == 0)) candidates.push_back({{before, after, 1}, true});
      ways *= static_cast<double>(others) / (after + 1);
    }
  }
  return candidates;
}

class Odds {
 public:
  void add(double part, double whole) {
    part_ += part;
    whole_ += whole;
  }
  // Never so sure that the counts could not change it.
  [[nodiscard]] double chance() const { return std::clamp(whole_ > 0 ? part_ / whole_ : 0.5, 0.001, 0.999); }

 private:
  double part_ = 0;
  double whole_ = 0;
};

// How a branch decides.
struct Habit {
  Odds as_one;
  Odds warp_goes;
  Odds thread_goes;
};

Habit habit_in(const Parting& parting) {
  Habit habit;
  for (unsigned active = 1; active <= warp_size; ++active) {
    habit.warp_goes.add(parting.one_way[active], parting.all[active]);
    habit.thread_goes.add(active * parting.one_way[active], active * parting.all[active]);
  }
  return habit;
}

Habit habit_in(const std::vector<Candidate>& candidates) {
  Habit habit;
  for (const Candidate& each : candidates) {
    habit.as_one.add(each.is_as_one ? each.executions : 0, each.executions);
    if (each.is_as_one) {
      habit.warp_goes.add(each.after > 0 ? each.executions : 0, each.executions);
    } else {
      habit.thread_goes.add(each.after * each.executions, each.before * each.executions);
    }
  }
  return habit;
}

Histogram powers_of(double base) {
  Histogram powers{1};
  for (unsigned i = 1; i <= warp_size; ++i) powers[i] = powers[i - 1] * base;
  return powers;
}

void follow(const Habit& habit, std::vector<Candidate>& candidates) {
  const Histogram going = powers_of(habit.thread_goes.chance());
  const Histogram staying = powers_of(1 - habit.thread_goes.chance());
  const double as_one = habit.as_one.chance();
  const double warp_goes = habit.warp_goes.chance();
  for (Candidate& each : candidates) {
    const double chance = each.is_as_one ? as_one * (each.after > 0 ? warp_goes : 1 - warp_goes)
                                         : (1 - as_one) * going[each.after] * staying[each.others()];
    each.executions *= chance / std::exchange(each.chance, chance);
  }
}

// Scales the candidates so that those with each key but 0 add up to `wanted`. Returns by what share they were off.
double fit(std::vector<Candidate>& candidates, const Histogram& wanted, auto key_of) {
  Histogram sums{};
  for (const Candidate& each : candidates) sums[std::invoke(key_of, each)] += each.executions;
  Histogram factors{1};
  double off = 0;
  double total = 0;
  for (unsigned key = 1; key <= warp_size; ++key) {
    if (std::isnormal(sums[key])) factors[key] = wanted[key] / sums[key];
    off += std::abs(wanted[key] - sums[key]);
    total += wanted[key];
  }
  for (Candidate& each : candidates) each.executions *= factors[std::invoke(key_of, each)];
  return total > 0 ? off / total : 0;
}

}  // namespace

// By turns, it guesses the branch's habit, and fits the guess to the sums by iterative proportional fitting.
std::vector<Match> match_executions(const Parting& parting) {
  std::vector<Candidate> candidates = candidates_for(parting);
  for (int round = 0; round < max_rounds; ++round) {
    follow(round == 0 ? habit_in(parting) : habit_in(candidates), candidates);
    double off = fit(candidates, parting.all, &Candidate::before);
    if (parting.divergences) off += fit(candidates, {0, *parting.divergences}, &Candidate::diverges);
    if (parting.other_way) off += fit(candidates, *parting.other_way, &Candidate::others);
    if (off + fit(candidates, parting.one_way, &Candidate::after) < tolerance) break;
  }
  std::erase_if(candidates, [](const Candidate& each) { return !std::isnormal(each.executions); });
  return {candidates.begin(), candidates.end()};
}

}  // namespace lanescope::threads
