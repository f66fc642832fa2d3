// The library's life in the user's process: how it starts, gets its calls, and ends.
#include "cupti_collector/hooks/entry.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>
#include <utility>

#include "cupti_collector/driver/signals.hpp"
#include "cupti_collector/hooks/hooks.hpp"

namespace lanescope::collector {
namespace {

Collector* instance = nullptr;  // never destroyed: callbacks come until the process is gone
CUpti_SubscriberHandle subscription = nullptr;
// A forked child inherits our callbacks and handlers, and perhaps a lock that is held, but not the GPU.
bool is_forked_child = false;

// CUPTI also calls back for the driver calls that it and we make in a callback. And a signal handler that calls exit()
// may interrupt either of these, and must not then wait for its own thread.
thread_local bool in_callback = false;

template <typename Step>
void run_guarded(Step step) {
  if (in_callback) return;
  in_callback = true;
  try {
    step();
  } catch (const std::exception& error) {
    instance->note_failure(error);
  }
  in_callback = false;
}

// CUPTI does not tell us when it turns the program away, so the warning goes by who loaded it. PyTorch always does, and
// names the conflict itself when its profiler starts.
void warn_of_other_profiler() {
  if (!api.cupti_is_the_programs || dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr) return;
  instance->report_problem(
      "The program loads CUPTI itself. If it tried to profile, it got no GPU data: a process can have only one user of "
      "CUPTI. Run it without Lanescope for that.");
}

// CUPTI gives no callback for the launches of OptiX.
void note_optix() {
  if (dlopen("libnvoptix.so.1", RTLD_LAZY | RTLD_NOLOAD) == nullptr) return;
  instance->report_problem(
      "The program uses OptiX, whose launches CUPTI does not show. They are neither measured nor listed.");
}

bool is_still_subscribed() {
  std::uint32_t enabled = 0;
  api.cuptiGetCallbackState(&enabled, subscription, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
  if (enabled == 0) instance->detach();
  return enabled != 0;
}

std::mutex exit_mutex;  // keeps our thread away from a driver that is shutting down
bool has_exited = false;

void exit_handler() {
  if (is_forked_child || is_in_work() || is_in_code_change()) return;
  run_guarded([] {
    {
      const std::scoped_lock lock(exit_mutex);
      if (std::exchange(has_exited, true)) return;
    }
    note_optix();
    is_still_subscribed() ? instance->at_exit() : restart_finalized_cupti();
  });
}

// exit() destroys its own thread's variables before it runs any handler or destroys any static. So on the main thread,
// this ends our work while CUPTI is still whole, even the statics that it made after our handler was added.
void end_before_statics() {
  struct Guard {
    ~Guard() { exit_handler(); }
  };
  thread_local bool has_asked = false;
  if (!std::exchange(has_asked, true) && gettid() == getpid()) thread_local const Guard guard;
}

void watch() {
  for (bool goes_on = true; goes_on;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const std::scoped_lock lock(exit_mutex);
    run_guarded([&] {
      goes_on = !has_exited && is_still_subscribed();
      if (goes_on) instance->save_progress();
    });
  }
}

void after_first_work() {
  // For an exit from another thread. Handlers run in reverse order, so one that is added this late runs while the
  // driver and CUPTI still work.
  std::atexit(exit_handler);
  const BlockedSignals blocked;
  pthread_t thread{};
  const auto run = [](void* /*argument*/) -> void* { return watch(), nullptr; };
  if (pthread_create(&thread, nullptr, run, nullptr) == 0) pthread_detach(thread);
}

void on_callback(void* /*user_data*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (data == nullptr || is_forked_child) return;  // there is none when the driver has finished starting
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    try {
      instance->modules().on_resource_event(id, *static_cast<const CUpti_ResourceData*>(data));
    } catch (const std::exception& error) {
      instance->note_failure(error);  // an exception must not pass through the driver
    }
  }
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  run_guarded([&] {
    end_before_statics();
    const bool was_in_work = is_in_work();
    run_hook(*instance, id, *static_cast<const CUpti_CallbackData*>(data));
    if (static std::atomic_flag worked; was_in_work && !worked.test_and_set()) after_first_work();
  });
}

}  // namespace

void start_collecting(const char* spool) {
  instance = new Collector(spool, process_policy(), process_selection());
  pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
  try {
    load_imports();
    check(api.cuptiSubscribe(&subscription, on_callback, nullptr), "attach to the program");
    install_hooks(subscription);
    if (process_selection().takes_time()) CuptiPcSampling::name_cubins_by_their_id();
    warn_of_other_profiler();
  } catch (const std::exception& error) {
    instance->report_problem(error.what());
  }
}

const spool::Selection& process_selection() {
  static const auto* selection = new spool::Selection(spool::selection_in_environment());
  return *selection;
}

Policy& process_policy() {
  static auto* policy = new Policy(process_selection());
  return *policy;
}

}  // namespace lanescope::collector
