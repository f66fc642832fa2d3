#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "cupti_collector/launches/waiter.hpp"
#include "cupti_collector/saving/tally.hpp"
#include "cupti_collector/sources/block_counters/arena.hpp"
#include "cupti_collector/sources/block_counters/readout.hpp"
#include "cupti_collector/sources/source.hpp"

namespace lanescope::collector {

// Has a copy of each kernel launched in its place, which counts by basic block. docs/rewriting.md describes it.
class BlockSource final : public Source {
 public:
  BlockSource(CopiesApi& driver, Gpu& gpu, Waiter& waiter, Tally& tally)
      : api_(driver), gpu_(gpu), waiter_(waiter), tally_(tally), arena_(driver) {}

  Verdict obstacle_to(const Batch& batch, StreamId stream) override;
  Plan before_launch(Batch& batch, Verdict verdict, StreamId stream) override;
  std::optional<Seconds> after_launch(const Batch& batch) override;
  void after_passed_over(const Batch& batch) override;
  bool before_instantiate(Batch& graph, Verdict verdict) override;

  [[nodiscard]] bool has_unread_counts() const override { return !slots_.empty() || have_built_in_run_; }
  void read_counts(const Idle& idle) override;
  void abandon_counts(const Reason& reason) override;

 private:
  struct Copy {
    std::optional<LoadedCopy> loaded;
    std::string refusal;  // if it is not
    Readout readout;
    std::optional<StreamId> last_stream;
  };

  // The unread launches of one kernel that have the same block and about the same size.
  using SlotKey = std::tuple<KernelPointer, Dim3, int>;
  struct Slot {
    ProbeArguments piece;
    std::shared_ptr<const Substitute> substitute;
    LaunchGroup launches;
  };

  // That of the like nodes of a graph with built-in copies. Only its counts tell how often they have run.
  struct BuiltIn {
    Launch launch;
    Slot slot;
    bool is_wanted = false;  // since it was last read
  };

  static SlotKey key_of(const Launch& launch) { return {launch.kernel, launch.block, launch.size_class()}; }
  // Null if all of the batch's kernels have copies that can stand in.
  Verdict prepare_copies(const Batch& batch, std::optional<StreamId> stream);
  // False if the GPU is too busy for new ones to be loaded.
  bool load_missing(const Batch& batch, std::optional<StreamId> stream);
  void load(const KernelPointer& kernel, const Idle& idle);
  // Empty if the arena is full.
  Substitutes substitutes_for(const Batch& batch);
  std::optional<Slot> new_slot(const Launch& launch);
  bool build_in(Batch& graph);
  // None after a kernel has faulted.
  std::optional<Columns> read(const KernelPointer& kernel, const Slot& slot);
  bool read_built_in();
  void before_unwanted_counts(StreamId stream);
  void settle(LoadedKernel& kernel, const LaunchGroup& launches, Columns columns);
  void unload_unused(const Idle& idle);

  CopiesApi& api_;
  Gpu& gpu_;
  Waiter& waiter_;
  Tally& tally_;
  Arena arena_;
  std::map<std::weak_ptr<LoadedKernel>, Copy, std::owner_less<>> copies_;
  std::map<SlotKey, Slot> slots_;
  std::map<const Substitute*, BuiltIn> built_in_;
  bool have_built_in_run_ = false;
};

}  // namespace lanescope::collector
