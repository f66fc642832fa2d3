// The driver calls that CUPTI's subscriber hears of.
#include <dlfcn.h>
#include <elf.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "tests/stand_in/machine.hpp"

using namespace stand_in;
using Clock = std::chrono::steady_clock;

namespace {

constexpr std::chrono::microseconds kernel_time{20};
constexpr std::chrono::microseconds long_kernel_time = std::chrono::minutes(1);
std::atomic<std::uint32_t> last_id = 0;

// Runs `work` between the two callbacks of a driver call.
CUresult traced(CUpti_CallbackId id, const auto& parameters, auto work) {
  CUresult result = CUDA_SUCCESS;
  std::uint64_t carried = 0;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER,
                          .functionParams = &parameters,
                          .functionReturnValue = &result,
                          .context = current,
                          .correlationData = &carried};
  call_back(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = work();
  data.callbackSite = CUPTI_API_EXIT;
  call_back(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

void announce(CUpti_CallbackId event, CUmodule module) {
  CUpti_ModuleResourceData described{};
  if (module != nullptr) described = {module->id, module->cubin.size(), module->cubin.data()};
  const CUpti_ResourceData data{.context = current, .resourceDescriptor = &described};
  call_back(CUPTI_CB_DOMAIN_RESOURCE, event, &data);
}

// Raises a counter for as long as `work` runs, and lets other threads run meanwhile.
CUresult during(int& counter, auto work) {
  const auto add = [&](int step) {
    const std::scoped_lock lock(mutex);
    counter += step;
  };
  add(1);
  std::this_thread::yield();
  work();
  add(-1);
  return CUDA_SUCCESS;
}

// Each warp counts in the first block's counter.
void count_as_a_copy(const CUgraphNode_st& kernel) {
  auto* counters =
      std::bit_cast<std::uint64_t*>(std::uint64_t{kernel.probes.upper_half} << 32 | kernel.probes.counters);
  require(!current->is_patching, "a copy ran while CUPTI was patching");
  counters[2 * 32 - 1] += kernel.call.gridDimX * kernel.call.blockDimX / 32;
}

void sample(const CUfunc_st& function) {
  std::uint64_t cubin = 0;
  name_cubin(function.module->cubin.data(), function.module->cubin.size(), &cubin);
  require(!current->is_patching, "patched code was sampled");
  current->samples[{cubin, function.name}] += 1000;
}

CUresult run(const std::vector<CUgraphNode_st>& kernels, CUstream_st& stream) {
  return during(current->launches_in_progress, [&] {
    for (const CUgraphNode_st& kernel : kernels) {
      const CUDA_KERNEL_NODE_PARAMS& call = kernel.call;
      std::unique_lock lock(mutex);
      if (call.func->module->is_copy) count_as_a_copy(kernel);
      if (current->is_sampling) sample(*call.func);
      stream.busy_until = std::max(stream.busy_until, Clock::now()) +
                          (call.func->name == "mandelbrot" ? long_kernel_time : kernel_time);
      current->busy_until = std::max(current->busy_until, stream.busy_until);
      if (!current->is_patching) continue;
      current->unflushed_threads[call.func->name] += std::uint64_t{call.gridDimX} * call.blockDimX;
      lock.unlock();
      announce(CUPTI_CBID_RESOURCE_MODULE_PROFILED, call.func->module);
    }
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned /*flags*/) {
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH")) {
    void* collector = dlopen(path, RTLD_NOW);
    require(collector != nullptr, "the collector did not load");
    reinterpret_cast<int (*)()>(dlsym(collector, "InitializeInjection"))();
  }
  return CUDA_SUCCESS;
}

// Each call makes a new context.
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  return *context = current = new CUctx_st{{++last_id}}, CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext context) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuCtxDestroy_v2, cuCtxDestroy_v2_params{context}, [&] {
    return during(code_changes, [&] {
      announce(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, nullptr);
      delete std::exchange(current, nullptr);
    });
  });
}

CUresult cuCtxSynchronize() {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, 0, [] {
    std::unique_lock lock(mutex);
    const Clock::time_point end = current->busy_until;
    lock.unlock();
    std::this_thread::sleep_until(end);
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuModuleLoad, cuModuleLoad_params{module, path}, [&] {
    return during(code_changes, [&] {
      std::ifstream file(path);
      *module = new CUmod_st{{std::istreambuf_iterator(file), {}}, ++last_id};
      announce(CUPTI_CBID_RESOURCE_MODULE_LOADED, *module);
    });
  });
}

// Only the collector calls this.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  const auto* header = static_cast<const Elf64_Ehdr*>(image);
  std::unique_lock lock(mutex);
  require(current->busy_until <= Clock::now() && captures == 0, "a copy was loaded while the GPU was busy");
  const std::string cubin(static_cast<const char*>(image), header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr));
  *module = current->copies.emplace_back(new CUmod_st{cubin, ++last_id, {}, true}).get();
  lock.unlock();
  announce(CUPTI_CBID_RESOURCE_MODULE_LOADED, *module);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  if (module->is_copy) return announce(CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, module), CUDA_SUCCESS;
  return traced(CUPTI_DRIVER_TRACE_CBID_cuModuleUnload, cuModuleUnload_params{module}, [&] {
    return during(code_changes, [&] {
      announce(CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, module);
      const std::scoped_lock lock(mutex);
      for (const auto& [name, function] : module->functions) current->unflushed_threads.erase(name);
      delete module;
    });
  });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamCreate, cuStreamCreate_params{stream, flags}, [&] {
    const std::scoped_lock lock(mutex);
    return *stream = current->streams.emplace_back(new CUstream_st{++last_id, current}).get(), CUDA_SUCCESS;
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamDestroy_v2, cuStreamDestroy_v2_params{stream}, [&] {
    const std::scoped_lock lock(mutex);
    std::erase_if(stream->context->streams, [stream](const auto& each) { return each.get() == stream; });
    return CUDA_SUCCESS;
  });
}

// Only the first dimension counts.
CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned /*y*/, unsigned /*z*/, unsigned threads,
                        unsigned /*y*/, unsigned /*z*/, unsigned /*shared_bytes*/, CUstream stream, void** arguments,
                        void** /*extra*/) {
  cuLaunchKernel_params parameters{function, blocks, 1, 1, threads, 1, 1, 0, stream, arguments};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, parameters, [&] {
    if (threads > 1024) return CUDA_ERROR_INVALID_VALUE;
    const CUgraphNode_st node = node_for({parameters.f, blocks, 1, 1, threads, 1, 1, 0, parameters.kernelParams});
    if (stream != nullptr && stream->capture != nullptr) return stream->capture->nodes.push_back(node), CUDA_SUCCESS;
    return run({node}, stream != nullptr ? *stream : current->default_stream);
  });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, cuStreamBeginCapture_v2_params{stream, mode}, [&] {
    const std::scoped_lock lock(mutex);
    ++captures;
    stream->capture = new CUgraph_st;
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, cuStreamEndCapture_params{stream, graph}, [&] {
    const std::scoped_lock lock(mutex);
    --captures;
    *graph = std::exchange(stream->capture, nullptr);
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags,
                cuGraphInstantiateWithFlags_params{executable, graph, flags},
                [&] { return *executable = new CUgraphExec_st{*graph}, CUDA_SUCCESS; });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  cuGraphLaunch_params parameters{executable, stream};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, parameters,
                [&] { return run(parameters.hGraph->nodes, *stream); });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphExecDestroy, cuGraphExecDestroy_params{executable},
                [&] { return delete executable, CUDA_SUCCESS; });
}

CUresult cuGraphDestroy(CUgraph graph) { return delete graph, CUDA_SUCCESS; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
