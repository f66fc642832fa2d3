#include "cupti_collector/hooks/process.hpp"

#include "cupti_collector/driver/occupancy.hpp"

namespace lanescope::collector {

void Process::save() {
  const std::scoped_lock lock(saving_);
  tally.with_checkpoint([&](spool::Checkpoint& checkpoint) {
    add_occupancy(checkpoint);
    checkpoint.rank = rank_;
    checkpoint.complete = stage != Stage::working && !tally.lost_counts();
    writer_.write_checkpoint(checkpoint);
  });
  write_cubins();
}

void Process::save_new_cubins() {
  const std::scoped_lock lock(saving_);
  if (unsaved_cubins_.empty()) write_cubins();  // else the disk was full, and the next save tries again
}

void Process::save_progress(const spool::SlowLaunch& slow) {
  const std::scoped_lock lock(saving_);
  spool::Progress progress = tally.progress();
  progress.slow = slow;
  writer_.write_progress(progress);
}

void Process::write_cubins() {
  std::ranges::move(modules.take_cubins_that_ran(), std::back_inserter(unsaved_cubins_));
  std::erase_if(unsaved_cubins_,
                [&](const Modules::Cubin& cubin) { return writer_.write_cubin(cubin.id, cubin.bytes, cubin.sources); });
}

}  // namespace lanescope::collector
