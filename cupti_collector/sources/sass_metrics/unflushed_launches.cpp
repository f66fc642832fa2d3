#include "cupti_collector/sources/sass_metrics/unflushed_launches.hpp"

#include <set>
#include <utility>

namespace lanescope::collector {
namespace {

// Every thread runs the first instruction once. This catches each way in which CUPTI silently misses a launch.
bool has_all_threads(const Columns& columns, const LoadedKernel& kernel, LaunchGroup& launches) {
  const Column& column = columns[Metric::thread_instructions];
  const std::uint64_t threads = column.empty() ? 0 : column.front();
  if (threads <= launches.threads || !kernel.launches_itself) return threads == launches.threads;
  launches.shape.block.reset();  // the launches from the device are in the counts, and may have other shapes
  return true;
}

// Only once, and only to a kernel that has no counts yet.
bool give_another_try(LoadedKernel& kernel) {
  if (kernel.was_measured || std::exchange(kernel.was_missed, true)) return false;
  kernel.sampling = {};
  return true;
}

}  // namespace

bool UnflushedLaunches::conflicts_with(const Launch& launch) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    if (entry.kernel == launch.kernel) {
      // An estimate needs a sample of each size. Without one to make, that is not worth a flush.
      if (launch.kernel->was_passed_over && entry.size_class != launch.size_class()) return true;
      return entry.launches.shape.block != launch.block || (entry.left_out != nullptr && launch.kernel->chosen);
    }
    return may_share_functions(*entry.kernel, *launch.kernel) || entry.kernel->symbol == launch.kernel->symbol;
  });
}

UnflushedLaunches::Entry& UnflushedLaunches::entry_for(const Launch& launch, Verdict left_out) {
  const auto found = std::ranges::find(entries_, launch.kernel, &Entry::kernel);
  return found != entries_.end()
             ? *found
             : entries_.emplace_back(Entry{launch.kernel, {{.block = launch.block}}, launch.size_class(), left_out});
}

void UnflushedLaunches::announce(const Launch& launch, Verdict left_out) {
  Entry& entry = entry_for(launch, left_out);
  if (entry.launches.shape.block != launch.block) entry.launches.shape.block.reset();
  if (entry.left_out != left_out) entry.left_out = &reasons::with_left_out;
}

void UnflushedLaunches::count(const Launch& launch, Tally& tally) {
  Entry& entry = entry_for(launch);
  entry.launches.add(launch);
  if (entry.size_class != launch.size_class()) entry.launches.is_of_one_size = false;
  tally.add_unread(launch);
}

bool UnflushedLaunches::settle(Flushed flushed, Tally& tally) {
  bool missed = false;
  std::erase_if(entries_, [](const Entry& entry) { return entry.launches.shape.launches == 0; });
  std::multiset<std::string_view> launched;
  for (const Entry& entry : entries_) launched.insert(entry.kernel->symbol);
  const auto is_callee = [&](const auto& function) { return !launched.contains(function.first); };

  for (Entry& entry : entries_) {
    LoadedKernel& kernel = *entry.kernel;
    tally.forget_unread(entry.kernel);
    if (entry.left_out != nullptr || launched.count(kernel.symbol) > 1) {
      tally.add_unmeasured(kernel, entry.launches, entry.left_out != nullptr ? *entry.left_out : reasons::same_name);
      continue;
    }
    const auto cubin = std::ranges::find_if(flushed, [&](auto& pair) { return pair.second.contains(kernel.symbol); });
    if (cubin == flushed.end() || !has_all_threads(cubin->second[kernel.symbol], kernel, entry.launches)) {
      tally.add_unmeasured(kernel, entry.launches, reasons::not_counted);
      missed |= give_another_try(kernel);
      continue;
    }

    if (!kernel.cubin) {
      tally.add_unmeasured(kernel, entry.launches, reasons::same_name);
      continue;
    }

    CountsByFunction& functions = cubin->second;
    const auto callees = kernel.shared_module == nullptr ? 0 : std::ranges::count_if(functions, is_callee);
    // A shared function is reported once for each kernel that calls it, each time with the sum of all.
    if (callees > 0 && std::ssize(functions) > callees + 1) {
      tally.add_unmeasured(kernel, entry.launches, reasons::shared_callee);
      continue;
    }
    kernel.was_measured = true;
    if (entry.launches.is_of_one_size) kernel.sampling.strata[entry.size_class].has_sample = true;
    tally.add_measured(kernel, entry.launches,
                       callees > 0 ? functions : CountsByFunction{*functions.find(kernel.symbol)});
  }
  entries_.clear();
  return missed;
}

void UnflushedLaunches::abandon(const Reason& reason, Tally& tally) {
  for (const Entry& entry : entries_) {
    if (entry.launches.shape.launches > 0) tally.add_lost(entry.kernel, entry.launches, reason);
  }
  entries_.clear();
}

}  // namespace lanescope::collector
