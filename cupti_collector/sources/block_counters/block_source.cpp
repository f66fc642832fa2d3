#include "cupti_collector/sources/block_counters/block_source.hpp"

#include <ranges>

#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

// Until a kernel's logs have had this much, its next one is large.
constexpr std::uint64_t bytes_of_a_good_sample = 2 << 20;

Verdict refuse(const Batch& batch, const std::string& why) {
  for (const Launch& launch : batch.launches) launch.kernel->why_not_rewritten = why;
  return &reasons::not_rewritten;
}

bool is_chosen(const Launch& launch) { return launch.kernel->chosen; }
bool has_copy(const Launch& launch) { return launch.kernel->copy.origins != nullptr; }

// Every thread runs the first instruction, and more than once only if it is part of a loop.
std::uint64_t first_threads(const Columns& columns) {
  const Column& threads = columns[Metric::thread_instructions];
  return threads.empty() ? 0 : threads.front();
}

}  // namespace

Verdict BlockSource::obstacle_to(const Batch& batch, StreamId stream) {
  if (batch.takes_substitute) return prepare_copies(batch, stream);
  if (!batch.is_graph) return refuse(batch, "its launch call takes no other function");
  // The reason may be known from when the graph was instantiated.
  const bool has_reason = !batch.any([](const Launch& launch) { return launch.kernel->why_not_rewritten.empty(); });
  return has_reason ? &reasons::not_rewritten : refuse(batch, "it is in a graph that cannot be copied");
}

Plan BlockSource::before_launch(Batch& batch, Verdict verdict, StreamId stream) {
  if (!batch.built_in.empty()) return {.source = this, .substitutes = batch.built_in};
  if (batch.takes_built_in_copies) before_unwanted_counts(stream);
  if (verdict != nullptr) return {verdict};
  // Two streams could put their versions of the constants into the copy in the wrong order.
  Copy* single = batch.is_graph ? nullptr : &copies_.find(batch.launches.front().kernel)->second;
  const bool is_in_use = single != nullptr && batch.launches.front().kernel->copy.constants && single->last_stream &&
                         single->last_stream != stream && !gpu_.wait_for_stream(*single->last_stream, Seconds::zero());
  Plan plan{.source = this, .substitutes = is_in_use ? Substitutes() : substitutes_for(batch)};
  // The arena shares itself out by what it was asked for before, so a large graph may fit only at the second try.
  for (int tries = 0; plan.substitutes.empty(); ++tries) {
    if (tries == 2) return {&reasons::no_room};
    const Idle idle = waiter_.wait_until_idle(stream);
    if (!idle) return {&reasons::gpu_busy};
    const Seconds before = gpu_.now();
    read_counts(idle);
    plan.overhead += gpu_.now() - before;
    plan.substitutes = substitutes_for(batch);
  }
  if (single != nullptr) single->last_stream = stream;
  return plan;
}

std::optional<Seconds> BlockSource::after_launch(const Batch& batch) {
  for (const auto& substitute : batch.built_in) {
    const auto known = built_in_.find(substitute.get());
    if (known == built_in_.end()) continue;
    known->second.is_wanted = have_built_in_run_ = true;
    tally_.add_unread(known->second.launch);
  }
  if (!batch.built_in.empty()) return std::nullopt;
  for (const Launch& launch : batch.launches) {
    const auto slot = slots_.find(key_of(launch));
    if (slot == slots_.end()) continue;  // it was left out, or its context has ended meanwhile
    slot->second.launches.add(launch);
    tally_.add_unread(launch);
  }
  return std::nullopt;
}

void BlockSource::after_passed_over(const Batch& batch) { refuse(batch, "it ran beside work that CUPTI was counting"); }

bool BlockSource::before_instantiate(Batch& graph, Verdict verdict) {
  const bool is_offered = graph.takes_substitute || graph.takes_built_in_copies;
  if (verdict == nullptr && is_offered && prepare_copies(graph, std::nullopt) == nullptr &&
      (graph.takes_substitute || build_in(graph)))
    return true;
  return graph.takes_substitute = graph.takes_built_in_copies = false;
}

void BlockSource::read_counts(const Idle& idle) {
  if (!has_unread_counts()) return;
  while (!slots_.empty()) {
    auto& [key, slot] = *slots_.begin();
    const auto& kernel = std::get<KernelPointer>(key);
    std::optional<Columns> columns = slot.launches.shape.launches > 0 ? read(kernel, slot) : Columns();
    if (!columns) return abandon_counts(reasons::faulted);
    tally_.forget_unread(kernel);
    if (slot.launches.shape.launches > 0) settle(*kernel, slot.launches, std::move(*columns));
    slots_.erase(slots_.begin());
  }
  if (!read_built_in()) return abandon_counts(reasons::faulted);
  arena_.take_all_back();
  if (built_in_.empty()) arena_.release_kept();
  unload_unused(idle);
}

void BlockSource::abandon_counts(const Reason& reason) {
  for (const auto& [key, slot] : std::exchange(slots_, {})) {
    if (slot.launches.shape.launches > 0) tally_.add_lost(std::get<KernelPointer>(key), slot.launches, reason);
  }
  for (BuiltIn& each : built_in_ | std::views::values) {
    if (std::exchange(each.is_wanted, false)) tally_.add_lost(each.launch.kernel, each.launch.alone(), reason);
  }
  have_built_in_run_ = false;
}

Verdict BlockSource::prepare_copies(const Batch& batch, std::optional<StreamId> stream) {
  if (!load_missing(batch, stream)) return refuse(batch, "other work kept the GPU busy, so no copy could be loaded");
  // A graph is counted by CUPTI whole or not at all. Where that is not possible, some counts are better than none.
  const bool takes_some = (batch.has_unknown_launches || batch.would_be_changed_by_cupti()) && batch.any(has_copy);
  for (const Launch& launch : batch.launches | std::views::filter(takes_some ? has_copy : is_chosen)) {
    try {
      const Copy& copy = copies_.find(launch.kernel)->second;
      if (!copy.loaded) throw Refusal(copy.refusal);
      if (batch.takes_built_in_copies && launch.kernel->copy.constants)
        throw Refusal("it reads __constant__ variables in a graph with conditional nodes");
      api_.fit(*copy.loaded, launch);
    } catch (const Refusal& refusal) {
      refuse(batch, "another kernel of its graph could not be rewritten");
      launch.kernel->why_not_rewritten = refusal.what();
      return &reasons::not_rewritten;
    }
  }
  return nullptr;
}

bool BlockSource::load_missing(const Batch& batch, std::optional<StreamId> stream) {
  const auto is_missing = [&](const KernelPointer& kernel) { return kernel->chosen && !copies_.contains(kernel); };
  if (!batch.any([&](const Launch& launch) { return is_missing(launch.kernel); })) return true;
  // What such a kernel waits for may be launched while it runs, and then it is too late to load a copy.
  std::vector<KernelPointer> wanted = waiter_.may_wait(batch) ? api_.loaded_kernels() : std::vector<KernelPointer>();
  for (const Launch& launch : batch.launches) wanted.push_back(launch.kernel);
  const Idle idle = waiter_.wait_until_idle(stream);
  if (!idle) return false;
  for (const KernelPointer& each : wanted) {
    if (is_missing(each)) load(each, idle);
  }
  return true;
}

void BlockSource::load(const KernelPointer& kernel, const Idle& idle) {
  Copy& copy = copies_[kernel];
  try {
    if (!arena_.open()) throw Refusal("the GPU has no memory left for the counters");
    copy.loaded = api_.load(*kernel, idle);
  } catch (const Refusal& refusal) {
    copy.refusal = refusal.what();
  }
}

Substitutes BlockSource::substitutes_for(const Batch& batch) {
  Substitutes substitutes(batch.launches.size());
  for (const auto [launch, substitute] : std::views::zip(batch.launches, substitutes)) {
    if (!has_copy(launch)) continue;
    auto known = slots_.find(key_of(launch));
    if (known == slots_.end()) {
      std::optional<Slot> slot = new_slot(launch);
      if (!slot) return {};
      known = slots_.emplace(key_of(launch), std::move(*slot)).first;
    }
    substitute = known->second.substitute;
  }
  return substitutes;
}

std::optional<BlockSource::Slot> BlockSource::new_slot(const Launch& launch) {
  const Copy& copy = copies_.find(launch.kernel)->second;
  const auto& [code, function] = *copy.loaded;
  const std::optional<ProbeArguments> piece =
      arena_.take(code.plan, launch, copy.readout.sampled_bytes() < bytes_of_a_good_sample);
  if (!piece) return std::nullopt;
  Substitute substitute{function, code.parameter_offsets, code.parameter_bytes};
  std::ranges::copy(std::as_bytes(std::span(&*piece, 1)), std::back_inserter(substitute.extra_argument));
  return Slot{*piece, std::make_shared<Substitute>(std::move(substitute)), {{.block = launch.block}}};
}

// The executable has the addresses of its counters for good, so the arena has to keep those.
bool BlockSource::build_in(Batch& graph) {
  const Idle idle = waiter_.wait_until_idle(std::nullopt);
  if (!idle) return false;
  have_built_in_run_ = true;  // so that the pieces of graphs that are gone are freed
  read_counts(idle);
  std::map<std::tuple<KernelPointer, Dim3, Dim3>, BuiltIn> by_launch;
  Substitutes substitutes;
  for (const Launch& launch : graph.launches) {
    const std::tuple key(launch.kernel, launch.grid, launch.block);
    if (has_copy(launch) && !by_launch.contains(key)) {
      std::optional<Slot> slot = new_slot(launch);
      if (!slot) break;
      by_launch[key] = {launch, std::move(*slot)};
    }
    substitutes.push_back(has_copy(launch) ? by_launch[key].slot.substitute : nullptr);
  }
  if (substitutes.size() < graph.launches.size() || !arena_.keep_pieces()) return false;
  for (BuiltIn& each : by_launch | std::views::values) built_in_[each.slot.substitute.get()] = each;
  graph.built_in = std::move(substitutes);
  return true;
}

// The program has changed a graph with built-in copies. Those that are left in it go on counting.
void BlockSource::before_unwanted_counts(StreamId stream) {
  if (!have_built_in_run_) return;
  const Idle idle = waiter_.wait_until_idle(stream);
  idle ? read_counts(idle) : abandon_counts(reasons::gpu_busy);
}

std::optional<Columns> BlockSource::read(const KernelPointer& kernel, const Slot& slot) {
  Copy& copy = copies_.find(kernel)->second;
  const CountingPlan& plan = copy.loaded->copy.plan;
  return arena_.read(plan, slot.piece).transform([&](const Arena::Contents& contents) {
    return copy.readout.columns(plan, contents.counters, contents.log);
  });
}

bool BlockSource::read_built_in() {
  for (auto& [launch, slot, is_wanted] : built_in_ | std::views::values) {
    if (!is_wanted) continue;
    std::optional<Columns> columns = read(launch.kernel, slot);
    if (!columns) return false;
    is_wanted = false;
    tally_.forget_unread(launch.kernel);
    const std::uint64_t runs = first_threads(*columns) / launch.threads();
    const Shape shape{
        .block = launch.block, .launches = runs, .grids = {{launch.grid, launch.dynamic_shared_bytes, runs}}};
    if (runs > 0) settle(*launch.kernel, {shape, runs * launch.threads()}, std::move(*columns));
  }
  have_built_in_run_ = false;
  std::erase_if(built_in_, [](const auto& entry) { return entry.second.slot.substitute.use_count() == 1; });
  return true;
}

void BlockSource::settle(LoadedKernel& kernel, const LaunchGroup& launches, Columns columns) {
  if (first_threads(columns) < launches.threads) return tally_.add_unmeasured(kernel, launches, reasons::copy_not_run);
  kernel.was_measured = true;
  kernel.sampling.strata[launches.size_class()].has_sample = true;
  tally_.add_measured(kernel, launches, {{kernel.symbol, std::move(columns)}});
}

// Those whose originals the program has unloaded.
void BlockSource::unload_unused(const Idle& idle) {
  std::erase_if(copies_, [&](const auto& entry) {
    if (entry.first.expired() && entry.second.loaded) api_.unload(*entry.second.loaded, idle);
    return entry.first.expired();
  });
}

}  // namespace lanescope::collector
