#include "cupti_collector/sources/block_counters/block_source.hpp"

#include <bit>

#include "cupti_collector/rewriting/refusal.hpp"

namespace lanescope::collector {
namespace {

// Until a kernel's logs have had this much, its next one is large.
constexpr std::uint64_t bytes_of_a_good_sample = 2 << 20;

Verdict refuse(const Batch& batch, const std::string& why) {
  for (const Launch& launch : batch.launches) launch.kernel->why_not_rewritten = why;
  return &reasons::not_rewritten;
}

}  // namespace

Verdict BlockSource::obstacle_to(const Batch& batch, StreamId stream) {
  if (batch.is_graph || batch.launches.size() != 1) return refuse(batch, "it is in a graph");
  if (!batch.takes_substitute) return refuse(batch, "its launch call takes no other function");
  Copy* copy = copy_for(batch, stream);
  if (copy == nullptr) return refuse(batch, "other work kept the GPU busy, so no copy could be loaded");
  if (!copy->loaded) return refuse(batch, copy->refusal);
  try {
    api_.fit(*copy->loaded, batch.launches.front());
  } catch (const Refusal& refusal) {
    return refuse(batch, refusal.what());
  }
  return nullptr;
}

Plan BlockSource::before_launch(Batch& batch, Verdict verdict, StreamId stream) {
  if (verdict != nullptr) return {verdict};
  const Launch& launch = batch.launches.front();
  Copy& copy = copies_.find(launch.kernel)->second;
  // Two streams could put their versions of the constants into the copy in the wrong order.
  const bool is_in_use = copy.loaded->constants && copy.last_stream && copy.last_stream != stream &&
                         !gpu_.wait_for_stream(*copy.last_stream, Seconds::zero());
  Slot* slot = is_in_use ? nullptr : slot_for(launch);
  Seconds overhead{};
  if (slot == nullptr) {
    const Idle idle = waiter_.wait_until_idle(stream);
    if (!idle) return {&reasons::gpu_busy};
    const Seconds before = gpu_.now();
    read_counts(idle);
    overhead = gpu_.now() - before;
    slot = slot_for(launch);
  }
  if (slot == nullptr) return {&reasons::not_counted};
  copy.last_stream = stream;
  return {.source = this, .substitute = slot->substitute, .overhead = overhead};
}

std::optional<Seconds> BlockSource::after_launch(const Batch& batch) {
  const Launch& launch = batch.launches.front();
  const auto slot = slots_.find(key_of(launch));
  if (slot == slots_.end()) return std::nullopt;  // its context has ended meanwhile
  slot->second.launches.add(launch);
  tally_.add_unread(launch);
  return std::nullopt;
}

void BlockSource::after_passed_over(const Batch& batch) { refuse(batch, "it ran beside work that CUPTI was counting"); }

void BlockSource::read_counts(const Idle& idle) {
  if (slots_.empty()) return;
  while (!slots_.empty()) {
    auto& [key, slot] = *slots_.begin();
    const auto& kernel = std::get<KernelPointer>(key);
    Copy& copy = copies_.find(kernel)->second;
    const CountingPlan& plan = copy.loaded->copy.plan;
    const std::optional<Arena::Contents> contents = arena_.read(plan, slot.piece);
    if (!contents) return abandon_counts(reasons::faulted);
    tally_.forget_unread(kernel);
    if (slot.launches.shape.launches > 0)
      settle(*kernel, slot, copy.readout.columns(plan, contents->counters, contents->log));
    slots_.erase(slots_.begin());
  }
  arena_.take_all_back();
  unload_unused(idle);
}

void BlockSource::abandon_counts(const Reason& reason) {
  for (const auto& [key, slot] : std::exchange(slots_, {})) {
    if (slot.launches.shape.launches > 0) tally_.add_lost(std::get<KernelPointer>(key), slot.launches, reason);
  }
}

BlockSource::Copy* BlockSource::copy_for(const Batch& batch, StreamId stream) {
  const KernelPointer& kernel = batch.launches.front().kernel;
  if (!copies_.contains(kernel)) {
    // What such a kernel waits for may be launched while it runs, and then it is too late to load a copy.
    std::vector<KernelPointer> wanted = waiter_.may_wait(batch) ? api_.loaded_kernels() : std::vector<KernelPointer>();
    wanted.push_back(kernel);
    const Idle idle = waiter_.wait_until_idle(stream);
    if (!idle) return nullptr;
    for (const KernelPointer& each : wanted) {
      if (each->chosen && !copies_.contains(each)) load(each, idle);
    }
  }
  return &copies_.find(kernel)->second;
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

BlockSource::Slot* BlockSource::slot_for(const Launch& launch) {
  const SlotKey key = key_of(launch);
  if (const auto known = slots_.find(key); known != slots_.end()) return &known->second;
  const Copy& copy = copies_.find(launch.kernel)->second;
  const auto& [code, function, constants] = *copy.loaded;
  const std::optional<ProbeArguments> piece =
      arena_.take(code.plan, launch, copy.readout.sampled_bytes() < bytes_of_a_good_sample);
  if (!piece) return nullptr;
  Substitute substitute{function, code.parameter_offsets, code.parameter_bytes, {}, constants};
  std::ranges::copy(std::as_bytes(std::span(&*piece, 1)), std::back_inserter(substitute.extra_argument));
  return &(slots_[key] = {*piece, std::make_shared<Substitute>(std::move(substitute)), {{.block = launch.block}}});
}

void BlockSource::settle(LoadedKernel& kernel, Slot& slot, Columns columns) {
  // Every thread runs the first instruction, and more than once only if it is part of a loop.
  const Column& threads = columns[Metric::thread_instructions];
  if (threads.empty() || threads.front() < slot.launches.threads)
    return tally_.add_unmeasured(kernel, slot.launches, reasons::copy_not_run);
  kernel.was_measured = true;
  kernel.sampling.strata[slot.launches.size_class()].has_sample = true;
  tally_.add_measured(kernel, slot.launches, {{kernel.symbol, std::move(columns)}});
}

// Those whose originals the program has unloaded.
void BlockSource::unload_unused(const Idle& idle) {
  std::erase_if(copies_, [&](const auto& entry) {
    if (entry.first.expired() && entry.second.loaded) api_.unload(*entry.second.loaded, idle);
    return entry.first.expired();
  });
}

}  // namespace lanescope::collector
