#pragma once

#include "cupti_collector/injection/modules.hpp"
#include "cupti_collector/injection/occupancy.hpp"
#include "cupti_collector/injection/sass_metrics.hpp"
#include "cupti_collector/measuring/measurer.hpp"

namespace lanescope::collector {

// What the contexts of one process share.
struct Process {
  enum class Stage : std::uint8_t { starting, working, exiting };

  Process(const std::filesystem::path& spool, Policy& chosen) : writer(spool), modules(writer), policy(chosen) {
    tally.checkpoint().rank = own_rank();
  }

  // `record` starts to disassemble as soon as they are there. One that does not fit on the disk is tried again.
  void save_cubins() {
    std::ranges::move(modules.take_cubins_that_ran(), std::back_inserter(unsaved_cubins));
    std::erase_if(unsaved_cubins, [&](const Modules::Cubin& cubin) {
      return writer.write_cubin(cubin.id, cubin.bytes, cubin.sources);
    });
  }

  void save() {
    spool::Checkpoint& checkpoint = tally.checkpoint();
    add_occupancy(checkpoint);
    checkpoint.complete = stage != Stage::working && !tally.lost_counts();
    writer.write_checkpoint(checkpoint);
    save_cubins();
  }

  SpoolWriter writer;
  Modules modules;
  std::mutex mutex;  // guards what follows and every context; never held during a wait for the GPU
  Policy& policy;
  Tally tally;
  std::vector<Modules::Cubin> unsaved_cubins;
  std::map<CUdevice, SassMetrics> sass_metrics;
  int code_changes = 0;  // calls in progress that may load or unload code: CUPTI can crash if it is called beside one
  Stage stage = Stage::starting;
};

}  // namespace lanescope::collector
