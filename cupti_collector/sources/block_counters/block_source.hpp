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

  [[nodiscard]] bool has_unread_counts() const override { return !slots_.empty(); }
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

  static SlotKey key_of(const Launch& launch) { return {launch.kernel, launch.block, launch.size_class()}; }
  // Null if the GPU is too busy for a new one to be loaded.
  Copy* copy_for(const Batch& batch, StreamId stream);
  void load(const KernelPointer& kernel, const Idle& idle);
  Slot* slot_for(const Launch& launch);
  void settle(LoadedKernel& kernel, Slot& slot, Columns columns);
  void unload_unused(const Idle& idle);

  CopiesApi& api_;
  Gpu& gpu_;
  Waiter& waiter_;
  Tally& tally_;
  Arena arena_;
  std::map<std::weak_ptr<LoadedKernel>, Copy, std::owner_less<>> copies_;
  std::map<SlotKey, Slot> slots_;
};

}  // namespace lanescope::collector
