#include "cupti_collector/hooks/hooks.hpp"

#include <bit>
#include <cstring>
#include <span>

#include "cupti_collector/hooks/graph_hooks.hpp"

namespace lanescope::collector {
namespace {

thread_local bool in_work = false;
thread_local int nested_code_changes = 0;

template <typename Begin>
void around_work(const Call& call, Begin begin) {
  in_work = call.entering();
  if (call.entering()) {
    if (call.data.context != nullptr) call.carry(begin());
  } else if (const auto work = call.carried<Work>()) {
    call.collector.end(*work, call.succeeded());
  }
}

KernelCall kernel_call(CUfunction function, const auto& shape) {
  return {function,
          {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
          {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
          shape.sharedMemBytes};
}

template <typename Parameters>
void around_kernel(const Call& call, const auto& shape, bool is_cooperative) {
  around_work(call, [&] {
    auto& launch = const_cast<Parameters&>(call.parameters<Parameters>());
    KernelCall kernel = kernel_call(launch.f, shape);
    kernel.is_cooperative = is_cooperative;
    kernel.site = {&launch.f, &launch.kernelParams};
    if constexpr (requires { launch.extra; }) kernel.site.extra = &launch.extra;
    return call.collector.begin_kernel(call.data.context, call.stream(shape.hStream), kernel);
  });
}

template <typename Parameters>
void on_launch(const Call& call) {
  around_kernel<Parameters>(call, call.parameters<Parameters>(),
                            std::same_as<Parameters, cuLaunchCooperativeKernel_params>);
}

void on_configured_launch(const Call& call) {
  const CUlaunchConfig* config = call.parameters<cuLaunchKernelEx_params>().config;
  if (config == nullptr) return;
  const auto is_cooperative = [](const CUlaunchAttribute& each) {
    return each.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && each.value.cooperative != 0;
  };
  around_kernel<cuLaunchKernelEx_params>(
      call, *config,
      config->attrs != nullptr && std::ranges::any_of(std::span(config->attrs, config->numAttrs), is_cooperative));
}

void on_block_shape(const Call& call) {
  const auto& shape = call.parameters<cuFuncSetBlockShape_params>();
  if (call.succeeded())
    call.collector.legacy_blocks.set(shape.hfunc, std::bit_cast<Dim3>(std::array{shape.x, shape.y, shape.z}));
}

// cuLaunch, cuLaunchGrid and cuLaunchGridAsync: each has the parameters of the one before, and more.
template <typename Parameters>
void on_legacy_launch(const Call& call) {
  cuLaunchGridAsync_params launch{nullptr, 1, 1, nullptr};
  std::memcpy(&launch, call.data.functionParams, sizeof(Parameters));
  around_work(call, [&] {
    const Dim3 grid = std::bit_cast<Dim3>(std::array{launch.grid_width, launch.grid_height, 1});
    const Dim3 block = call.collector.legacy_blocks.of(launch.f);
    return call.collector.begin_kernel(call.data.context, launch.hStream,
                                       {launch.f, grid, volume(block) > 0 ? block : Dim3{1, 1, 1}});
  });
}

void on_multi_device_launch(const Call& call) {
  const auto& launch = call.parameters<cuLaunchCooperativeKernelMultiDevice_params>();
  if (!call.succeeded()) return;
  for (const CUDA_LAUNCH_PARAMS& part : std::span(launch.launchParamsList, launch.numDevices))
    call.collector.list_multi_device(part.hStream, kernel_call(part.function, part));
}

void on_event_create(const Call& call) {
  const auto& event = call.parameters<cuEventCreate_params>();
  if (call.succeeded()) call.collector.can_be_timed.set(*event.phEvent, (event.Flags & CU_EVENT_DISABLE_TIMING) == 0);
}

void on_event_destroy(const Call& call) {
  if (call.entering()) call.collector.can_be_timed.forget(call.parameters<cuEventDestroy_v2_params>().hEvent);
}

// Every variant of this call starts with the same two parameters.
void on_event_record(const Call& call) {
  const auto& event = call.parameters<cuEventRecord_params>();
  if (call.entering() && call.data.context != nullptr && call.collector.can_be_timed.of(event.hEvent))
    call.collector.before_timed_event(call.data.context, call.stream(event.hStream));
}

void on_elapsed_time(const Call& call) {
  if (call.changed_something()) call.collector.after_time_read(call.data.context);
}

void on_graph_launch(const Call& call) {
  auto& launch = const_cast<cuGraphLaunch_params&>(call.parameters<cuGraphLaunch_params>());
  around_work(
      call, [&] { return call.collector.begin_graph(call.data.context, call.stream(launch.hStream), launch.hGraph); });
}

// Work other than kernels that can hold a stream until the program lets it go.
template <typename Parameters, CUstream Parameters::* Stream>
void on_stream_wait(const Call& call) {
  around_work(call, [&] {
    return call.collector.begin_hold(call.data.context, call.stream(call.parameters<Parameters>().*Stream));
  });
}

void on_stream_create(const Call& call) {
  if (call.changed_something()) call.collector.add_stream(call.data.context);
}

void on_stream_destroy(const Call& call) {
  if (call.entering()) call.collector.before_stream_destroyed(call.parameters<cuStreamDestroy_v2_params>().hStream);
}

template <bool Started>
void on_profiler(const Call& call) {
  call.collector.chooser().profiler_started = Started;
}

void on_begin_capture(const Call& call) {
  if (call.data.context == nullptr) return;
  if (call.entering()) {
    call.collector.begin_capture(call.data.context);
  } else if (!call.succeeded()) {
    call.collector.end_capture(call.data.context);
  }
}

void on_end_capture(const Call& call) {
  if (call.entering() || call.data.context == nullptr) return;
  if (call.succeeded() || call.result() == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
      call.result() == CUDA_ERROR_STREAM_CAPTURE_UNJOINED) {
    call.collector.end_capture(call.data.context);
  }
}

void on_synchronize(const Call& call) {
  if (!call.entering() && call.data.context != nullptr) call.collector.synchronized(call.data.context);
}

template <CodeChange Change>
void on_code_change(const Call& call) {
  if (in_work) return;
  if (call.entering() && nested_code_changes++ == 0) call.collector.begin_code_change(Change);
  if (call.entering() || nested_code_changes == 0) return;
  if (--nested_code_changes == 0) call.collector.end_code_change();
}

// Each of these calls returns a module or a function through its first parameter.
template <typename Handle>
void on_load(const Call& call) {
  if (call.entering()) Modules::before_load();
  if (call.changed_something()) call.collector.modules().after_load(call.data.context, *call.parameters<Handle*>());
  on_code_change<CodeChange::load>(call);
}

template <typename Parameters>
void on_add_node(const Call& call) {
  on_code_change<CodeChange::load>(call);
  const auto& added = call.parameters<Parameters>();
  if (!call.succeeded() || added.nodeParams->type != CU_GRAPH_NODE_TYPE_CONDITIONAL) return;
  const CUDA_CONDITIONAL_NODE_PARAMS& node = added.nodeParams->conditional;
  call.collector.conditional_bodies.set(*added.phGraphNode, {node.phGraph_out, node.phGraph_out + node.size});
}

struct Hook {
  Handler handle = nullptr;
  bool per_thread_stream = false;
};
std::array<Hook, 2048> hooks;  // by callback id

}  // namespace

// By name, without suffixes such as _v2 and _ptsz, so that variants which are newer than our headers are found too.
void install_hooks(CUpti_SubscriberHandle subscriber) {
  const std::map<std::string_view, Handler> handlers{
      {"cuLaunchKernel", on_launch<cuLaunchKernel_params>},
      {"cuLaunchCooperativeKernel", on_launch<cuLaunchCooperativeKernel_params>},
      {"cuLaunchKernelEx", on_configured_launch},
      {"cuLaunch", on_legacy_launch<cuLaunch_params>},
      {"cuLaunchGrid", on_legacy_launch<cuLaunchGrid_params>},
      {"cuLaunchGridAsync", on_legacy_launch<cuLaunchGridAsync_params>},
      {"cuFuncSetBlockShape", on_block_shape},
      {"cuLaunchCooperativeKernelMultiDevice", on_multi_device_launch},
      {"cuEventCreate", on_event_create},
      {"cuEventDestroy", on_event_destroy},
      {"cuEventRecord", on_event_record},
      {"cuEventRecordWithFlags", on_event_record},
      {"cuEventElapsedTime", on_elapsed_time},
      {"cuGraphLaunch", on_graph_launch},
      {"cuLaunchHostFunc", on_stream_wait<cuLaunchHostFunc_params, &cuLaunchHostFunc_params::hStream>},
      {"cuStreamAddCallback", on_stream_wait<cuStreamAddCallback_params, &cuStreamAddCallback_params::hStream>},
      {"cuStreamWaitValue32", on_stream_wait<cuStreamWaitValue32_v2_params, &cuStreamWaitValue32_v2_params::stream>},
      {"cuStreamWaitValue64", on_stream_wait<cuStreamWaitValue64_v2_params, &cuStreamWaitValue64_v2_params::stream>},
      {"cuStreamBatchMemOp", on_stream_wait<cuStreamBatchMemOp_v2_params, &cuStreamBatchMemOp_v2_params::stream>},
      {"cuWaitExternalSemaphoresAsync",
       on_stream_wait<cuWaitExternalSemaphoresAsync_params, &cuWaitExternalSemaphoresAsync_params::stream>},
      {"cuStreamCreate", on_stream_create},
      {"cuStreamCreateWithPriority", on_stream_create},
      {"cuStreamDestroy", on_stream_destroy},
      {"cuProfilerStart", on_profiler<true>},
      {"cuProfilerStop", on_profiler<false>},
      {"cuStreamBeginCapture", on_begin_capture},
      {"cuStreamBeginCaptureToGraph", on_begin_capture},
      {"cuStreamEndCapture", on_end_capture},
      {"cuCtxSynchronize", on_synchronize},
      {"cuStreamSynchronize", on_synchronize},
      {"cuEventSynchronize", on_synchronize},
      {"cuMemcpyDtoH", on_synchronize},
      {"cuModuleLoad", on_load<CUmodule>},
      {"cuModuleLoadData", on_load<CUmodule>},
      {"cuModuleLoadDataEx", on_load<CUmodule>},
      {"cuModuleLoadFatBinary", on_load<CUmodule>},
      {"cuLibraryGetModule", on_load<CUmodule>},
      {"cuModuleGetFunction", on_load<CUfunction>},
      {"cuKernelGetFunction", on_load<CUfunction>},
      {"cuModuleUnload", on_code_change<CodeChange::unload>},
      {"cuLibraryUnload", on_code_change<CodeChange::unload>},
      {"cuCtxDestroy", on_code_change<CodeChange::end_of_context>},
      {"cuDevicePrimaryCtxRelease", on_code_change<CodeChange::end_of_context>},
      {"cuDevicePrimaryCtxReset", on_code_change<CodeChange::end_of_context>},
  };
  // Under lazy loading, whatever needs a kernel's code or variables may load them.
  constexpr std::array loading_prefixes{"cuModuleLoad",  "cuModuleGet", "cuModuleEnumerate", "cuLibrary",
                                        "cuKernel",      "cuFunc",      "cuOccupancy",       "cuGraphAddKernelNode",
                                        "cuGraphAddNode"};
  const auto handler_for = [&](std::string_view name) -> Handler {
    if (name == "cuGraphAddNode") return on_add_node<cuGraphAddNode_params>;
    if (name == "cuGraphAddNode_v2") return on_add_node<cuGraphAddNode_v2_params>;
    if (const auto known = handlers.find(name.substr(0, name.find('_'))); known != handlers.end()) return known->second;
    if (const Handler for_graph = graph_handler_for(name)) return for_graph;
    const bool may_load =
        std::ranges::any_of(loading_prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
    return may_load ? on_code_change<CodeChange::load> : nullptr;
  };

  // Without the "module profiled" callback, CUPTI 13.0 counts only each thread's first kernel.
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_PROFILED,
        CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
    check(api.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id), "watch modules");
  }
  for (CUpti_CallbackId id = 0; id < hooks.size(); ++id) {
    const char* full_name = nullptr;
    if (api.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &full_name) != CUPTI_SUCCESS) continue;
    const std::string_view name = full_name;
    hooks[id] = {handler_for(name), name.ends_with("_ptsz")};
    if (hooks[id].handle == nullptr) continue;
    // CUPTI refuses the calls that are newer than the driver, and the program cannot make those.
    const CUptiResult result = api.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    if (result != CUPTI_ERROR_INVALID_PARAMETER) check(result, "watch the driver");
  }
}

void run_hook(Collector& collector, CUpti_CallbackId id, const CUpti_CallbackData& data) {
  if (data.callbackSite == CUPTI_API_ENTER) *data.correlationData = 0;
  if (const Hook& hook = hooks.at(id); hook.handle != nullptr) hook.handle({collector, data, hook.per_thread_stream});
}

bool is_in_work() { return in_work; }
bool is_in_code_change() { return nested_code_changes > 0; }

}  // namespace lanescope::collector
