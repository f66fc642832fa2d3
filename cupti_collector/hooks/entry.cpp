// The library's life in the user's process: how it starts, gets its calls, and ends.
#include "cupti_collector/hooks/entry.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "cupti_collector/hooks/hooks.hpp"

namespace lanescope::collector {
namespace {

Collector* instance = nullptr;  // never destroyed: callbacks come until the process is gone
CUpti_SubscriberHandle subscription = nullptr;
pid_t owner = 0;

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
    instance->report_problem(std::string("The collector failed (") + error.what() + "). Please report this.");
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

bool is_still_subscribed() {
  std::uint32_t enabled = 0;
  api.cuptiGetCallbackState(&enabled, subscription, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
  if (enabled == 0) instance->detach();
  return enabled != 0;
}

std::mutex exit_mutex;  // keeps our thread away from a driver that is shutting down
bool has_exited = false;

void exit_handler() {
  // A forked child inherits the handler, but not the GPU.
  if (getpid() != owner || is_in_work() || is_in_code_change()) return;
  run_guarded([] {
    {
      const std::scoped_lock lock(exit_mutex);
      has_exited = true;
    }
    if (is_still_subscribed()) instance->at_exit();
  });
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
  // Handlers run in reverse order, so one that is added this late runs while the driver and CUPTI still work.
  std::atexit(exit_handler);
  // The program's signals must not land on our thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const auto run = [](void* /*argument*/) -> void* { return watch(), nullptr; };
  if (pthread_create(&thread, nullptr, run, nullptr) == 0) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void on_callback(void* /*user_data*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (data == nullptr) return;  // as when the driver has finished starting
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    return instance->modules().on_resource_event(id, *static_cast<const CUpti_ResourceData*>(data));
  }
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  run_guarded([&] {
    const bool was_in_work = is_in_work();
    run_hook(*instance, id, *static_cast<const CUpti_CallbackData*>(data));
    if (static std::atomic_flag worked; was_in_work && !worked.test_and_set()) after_first_work();
  });
}

}  // namespace

void start_collecting(const char* spool) {
  instance = new Collector(spool, process_policy(), process_selection().counters);
  owner = getpid();
  try {
    load_imports();
    check(api.cuptiSubscribe(&subscription, on_callback, nullptr), "attach to the program");
    install_hooks(subscription);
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
