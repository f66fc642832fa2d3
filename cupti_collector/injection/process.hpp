#pragma once

#include "cupti_collector/injection/modules.hpp"
#include "cupti_collector/injection/occupancy.hpp"
#include "cupti_collector/injection/sass_metrics.hpp"
#include "cupti_collector/injection/spool_writer.hpp"

namespace lanescope::collector {

// What the contexts of one process share.
struct Process {
  enum class Stage : std::uint8_t { starting, working, exiting };

  explicit Process(const std::filesystem::path& spool) : writer(spool) {}

  void save() {
    for (const std::string& cubin : modules.take_cubins_that_ran()) writer.write_cubin(crc_of(cubin), cubin);
    add_occupancy(tally.checkpoint());
    tally.checkpoint().complete = stage != Stage::working && !tally.lost_counts();
    writer.write_checkpoint(tally.checkpoint(), tally.launches());
  }

  Modules modules;
  std::mutex mutex;  // guards what follows and every context; never held during a wait for the GPU
  Tally tally;
  SpoolWriter writer;
  std::map<CUdevice, SassMetrics> sass_metrics;
  Stage stage = Stage::starting;
};

}  // namespace lanescope::collector
