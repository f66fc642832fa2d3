// The library's entry point, and the driver calls that it listens to.
#include <unistd.h>

#include <cstdlib>

#include "cupti_collector/injection/collector.hpp"

namespace lanescope::collector {
namespace {

Collector* instance = nullptr;  // never destroyed: callbacks come until the process is gone
pid_t owner = 0;

// CUPTI also calls back for the driver calls that it and we make in a callback. And a signal handler that calls exit()
// may interrupt either of these, and must not then wait for its own thread.
thread_local bool in_callback = false;
thread_local bool in_work = false;

// One driver call, on its way in or out.
struct Call {
  const CUpti_CallbackData& data;
  bool per_thread_stream;

  [[nodiscard]] bool entering() const { return data.callbackSite == CUPTI_API_ENTER; }
  [[nodiscard]] CUresult result() const { return *static_cast<const CUresult*>(data.functionReturnValue); }
  [[nodiscard]] bool succeeded() const { return !entering() && result() == CUDA_SUCCESS; }
  [[nodiscard]] CUstream stream(CUstream given) const {
    return given == nullptr && per_thread_stream ? CU_STREAM_PER_THREAD : given;
  }
  template <typename Parameters>
  [[nodiscard]] const Parameters& parameters() const {
    return *static_cast<const Parameters*>(data.functionParams);
  }
};

void exit_handler() {
  // A forked child inherits the handler, but not the GPU.
  if (getpid() != owner || in_callback || in_work) return;
  in_callback = true;
  instance->at_exit();
  in_callback = false;
}

// The work travels from entry to exit in CUPTI's slot for that. A thread_local would be gone in late destructors.
template <typename Begin>
void around_work(const Call& call, Begin begin) {
  auto& slot = *reinterpret_cast<Work**>(call.data.correlationData);
  in_work = call.entering();
  if (call.entering()) {
    slot = nullptr;
    if (call.data.context != nullptr) slot = begin().release();
  } else if (const std::unique_ptr<Work> work{slot}) {
    instance->end(*work, call.succeeded());
    // Handlers run in reverse order, so one that is added this late runs while the driver and CUPTI still work.
    [[maybe_unused]] static const int added = std::atexit(exit_handler);
  }
}

template <typename Shape>
void around_kernel(const Call& call, CUfunction function, const Shape& shape) {
  around_work(call, [&] {
    return instance->begin_kernel(call.data.context, call.stream(shape.hStream),
                                  {function,
                                   {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
                                   {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
                                   shape.sharedMemBytes});
  });
}

template <typename Parameters>
void on_launch(const Call& call) {
  around_kernel(call, call.parameters<Parameters>().f, call.parameters<Parameters>());
}

void on_configured_launch(const Call& call) {
  const auto& launch = call.parameters<cuLaunchKernelEx_params>();
  if (launch.config != nullptr) around_kernel(call, launch.f, *launch.config);
}

void on_graph_launch(const Call& call) {
  const auto& launch = call.parameters<cuGraphLaunch_params>();
  around_work(call,
              [&] { return instance->begin_graph(call.data.context, call.stream(launch.hStream), launch.hGraph); });
}

// Work other than kernels that can hold a stream until the program lets it go.
template <typename Parameters, CUstream Parameters::*Stream>
void on_stream_wait(const Call& call) {
  around_work(call, [&] {
    return instance->begin_other_work(call.data.context, call.stream(call.parameters<Parameters>().*Stream));
  });
}

// Every variant of these calls starts with the same two parameters.
void on_instantiate(const Call& call) {
  const auto& graph = call.parameters<cuGraphInstantiateWithFlags_params>();
  if (call.data.context == nullptr) return;
  if (call.entering()) instance->before_instantiate(call.data.context, graph.hGraph);
  if (call.succeeded()) instance->describe_graph(call.data.context, *graph.phGraphExec, graph.hGraph);
}

void on_graph_update(const Call& call) {
  const auto& graph = call.parameters<cuGraphExecUpdate_v2_params>();
  if (call.succeeded() && call.data.context != nullptr) {
    instance->describe_graph(call.data.context, graph.hGraphExec, graph.hGraph);
  }
}

void on_graph_destroy(const Call& call) {
  if (call.entering()) instance->forget_graph(call.parameters<cuGraphExecDestroy_params>().hGraphExec);
}

void on_begin_capture(const Call& call) {
  if (call.data.context == nullptr) return;
  if (call.entering()) {
    instance->begin_capture(call.data.context);
  } else if (!call.succeeded()) {
    instance->end_capture(call.data.context);
  }
}

void on_end_capture(const Call& call) {
  if (call.entering() || call.data.context == nullptr) return;
  if (call.succeeded() || call.result() == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
      call.result() == CUDA_ERROR_STREAM_CAPTURE_UNJOINED) {
    instance->end_capture(call.data.context);
  }
}

void on_synchronize(const Call& call) {
  if (!call.entering() && call.data.context != nullptr) instance->synchronized(call.data.context);
}

void on_teardown(const Call& call) {
  if (call.entering() && !in_work) instance->before_teardown();
}

struct Hook {
  void (*handle)(const Call&) = nullptr;
  bool per_thread_stream = false;
};
std::array<Hook, 2048> hooks;  // by callback id

// By name, without suffixes such as _v2 and _ptsz, so that variants which are newer than our headers are found too.
void install_hooks(CUpti_SubscriberHandle subscriber) {
  const std::map<std::string_view, void (*)(const Call&)> handlers{
      {"cuLaunchKernel", on_launch<cuLaunchKernel_params>},
      {"cuLaunchCooperativeKernel", on_launch<cuLaunchCooperativeKernel_params>},
      {"cuLaunchKernelEx", on_configured_launch},
      {"cuGraphLaunch", on_graph_launch},
      {"cuLaunchHostFunc", on_stream_wait<cuLaunchHostFunc_params, &cuLaunchHostFunc_params::hStream>},
      {"cuStreamAddCallback", on_stream_wait<cuStreamAddCallback_params, &cuStreamAddCallback_params::hStream>},
      {"cuStreamWaitValue32", on_stream_wait<cuStreamWaitValue32_v2_params, &cuStreamWaitValue32_v2_params::stream>},
      {"cuStreamWaitValue64", on_stream_wait<cuStreamWaitValue64_v2_params, &cuStreamWaitValue64_v2_params::stream>},
      {"cuStreamBatchMemOp", on_stream_wait<cuStreamBatchMemOp_v2_params, &cuStreamBatchMemOp_v2_params::stream>},
      {"cuWaitExternalSemaphoresAsync",
       on_stream_wait<cuWaitExternalSemaphoresAsync_params, &cuWaitExternalSemaphoresAsync_params::stream>},
      {"cuGraphInstantiate", on_instantiate},
      {"cuGraphInstantiateWithFlags", on_instantiate},
      {"cuGraphInstantiateWithParams", on_instantiate},
      {"cuGraphExecUpdate", on_graph_update},
      {"cuGraphExecDestroy", on_graph_destroy},
      {"cuStreamBeginCapture", on_begin_capture},
      {"cuStreamBeginCaptureToGraph", on_begin_capture},
      {"cuStreamEndCapture", on_end_capture},
      {"cuCtxSynchronize", on_synchronize},
      {"cuStreamSynchronize", on_synchronize},
      {"cuEventSynchronize", on_synchronize},
      {"cuMemcpyDtoH", on_synchronize},
      {"cuModuleUnload", on_teardown},
      {"cuLibraryUnload", on_teardown},
      {"cuCtxDestroy", on_teardown},
      {"cuDevicePrimaryCtxRelease", on_teardown},
      {"cuDevicePrimaryCtxReset", on_teardown},
  };
  for (CUpti_CallbackId id = 0; id < hooks.size(); ++id) {
    const char* full_name = nullptr;
    if (api.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &full_name) != CUPTI_SUCCESS) continue;
    const std::string_view name = full_name;
    const auto handler = handlers.find(name.substr(0, name.find('_')));
    if (handler == handlers.end()) continue;
    hooks[id] = {handler->second, name.ends_with("_ptsz")};
    check(api.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id), "watch the driver");
  }
  // All of this domain: without its "module profiled" callback, CUPTI 13.0 counts only each thread's first kernel.
  check(api.cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE), "watch the driver");
}

void on_callback(void* /*user_data*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (data == nullptr) return;  // as when the driver has finished starting
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    instance->modules().on_resource_event(id, *static_cast<const CUpti_ResourceData*>(data));
  } else if (!in_callback) {
    in_callback = true;
    try {
      hooks.at(id).handle({*static_cast<const CUpti_CallbackData*>(data), hooks.at(id).per_thread_stream});
    } catch (const std::exception& error) {
      instance->report_problem(std::string("The collector failed (") + error.what() + "). Please report this.");
    }
    in_callback = false;
  }
}

void start(const char* spool) {
  instance = new Collector(spool);
  owner = getpid();
  try {
    load_imports();
    CUpti_SubscriberHandle subscriber = nullptr;
    check(api.cuptiSubscribe(&subscriber, on_callback, nullptr), "attach to the program");
    install_hooks(subscriber);
  } catch (const std::exception& error) {
    instance->report_problem(error.what());
  }
  instance->save();
}

}  // namespace
}  // namespace lanescope::collector

// The driver calls this while it starts, in the library that CUDA_INJECTION64_PATH names.
extern "C" int InitializeInjection() {  // NOLINT(readability-identifier-naming)
  if (const char* spool = std::getenv(lanescope::spool::folder_variable)) lanescope::collector::start(spool);
  return 1;
}
