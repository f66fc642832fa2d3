#pragma once

#include "cupti_collector/choosing/policy.hpp"
#include "cupti_collector/driver/code_changes.hpp"
#include "cupti_collector/driver/cupti_apis.hpp"

namespace lanescope::collector {

// What the contexts of one process share, and how it gets into the spool. Any thread may use it.
class Process {
  SpoolWriter writer_;  // before `modules`, which copies sources with it

 public:
  enum class Stage : std::uint8_t { starting, working, exiting };

  Process(const std::filesystem::path& spool, Policy& chosen, const spool::Selection& selected)
      : writer_(spool),
        modules(writer_, selected.engine != spool::engines::cupti && !selected.counters),
        policy(chosen),
        selection(selected) {}

  void save();
  // `record` starts to disassemble as soon as they are there.
  void save_new_cubins();
  void save_progress(const spool::SlowLaunch& slow = {});

  Modules modules;
  CodeChanges code_changes;
  Policy& policy;
  const spool::Selection& selection;
  Tally tally;
  CuptiSassMetrics::ByDevice sass_metrics;
  std::atomic<Stage> stage = Stage::starting;

 private:
  void write_cubins();

  std::mutex saving_;
  std::vector<Modules::Cubin> unsaved_cubins_;
  std::optional<Rank> rank_ = own_rank();
};

}  // namespace lanescope::collector
