#include "core/record/system_check.hpp"

#include <unistd.h>

#include <csignal>
#include <format>

#include "core/record/driver.hpp"
#include "core/record/spool_reader.hpp"
#include "core/record/toolkit.hpp"
#include "core/record/trial.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {
namespace {

using enum SystemCheck::Result;

class Checklist {
 public:
  template <typename Probe>
  bool check(const char* subject, SystemCheck::Result if_it_fails, const Probe& probe) {
    try {
      checks.push_back({subject, good, probe()});
    } catch (const Error& error) {
      checks.push_back({subject, if_it_fails, error.what()});
    }
    return checks.back().result == good;
  }

  std::vector<SystemCheck> checks;
};

std::string describe_driver() {
  return std::format("supports CUDA {}.{}", driver_version() / 1000, driver_version() % 1000 / 10);
}

// Only a real attempt shows whether permissions, virtualisation and versions allow measuring.
SystemCheck measure_trial_kernel(const fs::path& spool_folder) {
  try {
    run_trial_kernel(0);
  } catch (const Error& error) {
    return {"Permission", warning, error.what()};  // the GPU may only be busy
  }
  const spool::Checkpoint trial = read_spool(spool_folder).sum;
  if (!trial.problems.empty()) {
    const spool::Selection usual{.tried_gpus = gpus_that_have_passed([](const std::string& /*gpu*/) {})};
    if (!usual.counts_by_blocks_on(kinds_of_gpus().at(0)))
      return {"Permission", blocks_recording, trial.problems.front()};
    return {"Permission", warning,
            trial.problems.front() +
                " Most kernels are measured all the same, as counting by basic block needs no permission."};
  }
  if (!trial.kernels.empty() && trial.kernels.front().cubin) return {"Permission", good, "a trial kernel was measured"};
  return {"Permission", warning,
          "A trial kernel ran, but was not measured. Check that no sandbox or other profiler is in the way."};
}

}  // namespace

std::vector<SystemCheck> check_system() {
  const sigset_t termination = signal_set({SIGTERM});
  pthread_sigmask(SIG_BLOCK, &termination, nullptr);  // a window that closes must not leave the folder behind
  const TemporaryFolder spool_folder;

  Checklist list;
  const bool has_driver = list.check("Driver", blocks_recording, describe_driver);
  const bool has_collector = list.check("Collector", blocks_recording, find_collector);
  // The program may bring its own.
  const bool has_cupti = has_driver && list.check("CUPTI", warning, [] { return find_cupti(driver_version()); });
  if (has_collector && has_cupti) {
    for (const auto& [name, value] : collector_variables({.engine = spool::engines::cupti}))
      setenv(name.c_str(), value.c_str(), 1);
    setenv(spool::folder_variable, spool_folder.path().c_str(), 1);
  }
  if (has_driver && list.check("GPU", blocks_recording, describe_gpus) && has_collector && has_cupti) {
    list.checks.push_back(measure_trial_kernel(spool_folder.path()));
  }
  list.check("nvdisasm", warning, find_nvdisasm);
  return list.checks;
}

}  // namespace lanescope
