// The state behind a stand-in for both the CUDA driver and CUPTI, with which the whole collector runs without a GPU.
// Its kernels compute nothing, and their counts are synthetic: each thread counts once, on the first instruction. It
// ends the process if the collector does what would crash, hang or lose counts with the real libraries.
#pragma once

#include <cupti.h>
#include <cupti_pcsampling.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "cupti_collector/rewriting/counting_plan.hpp"

// NOLINTBEGIN(readability-identifier-naming): cuda.h declares these.
struct CUstream_st {
  unsigned long long id = 0;
  CUcontext context = nullptr;
  std::chrono::steady_clock::time_point busy_until;
  CUgraph capture = nullptr;
};
struct CUevent_st {
  std::chrono::steady_clock::time_point time;
};
struct CUfunc_st {
  std::string name;
  CUmodule module;
};
struct CUmod_st {
  std::string cubin;
  std::uint32_t id = 0;
  std::map<std::string, CUfunc_st> functions;
  bool is_copy = false;  // of the collector
};
struct CUgraphNode_st {
  CUDA_KERNEL_NODE_PARAMS call;
  lanescope::collector::ProbeArguments probes;  // if it runs a copy
};
struct CUgraph_st {
  std::vector<CUgraphNode_st> nodes;
};
struct CUgraphExec_st : CUgraph_st {};
struct CUctx_st {
  CUstream_st default_stream;
  std::chrono::steady_clock::time_point busy_until;
  std::vector<std::unique_ptr<CUevent_st>> events;
  std::unique_ptr<void, void (*)(void*)> memory{nullptr, &std::free};
  std::vector<std::unique_ptr<CUstream_st>> streams;  // those that were not destroyed
  std::vector<std::unique_ptr<CUmod_st>> copies;
  bool is_patching = false;
  bool is_sampling = false;
  std::map<std::pair<std::uint64_t, std::string>, std::uint32_t> samples;  // by cubin and function
  int launches_in_progress = 0;
  std::map<std::string, std::uint64_t> unflushed_threads;
};
// NOLINTEND(readability-identifier-naming)

namespace stand_in {

// It guards all handles and these variables, and is not held during a callback.
inline std::mutex mutex;
inline int captures = 0;
inline int code_changes = 0;
inline CUpti_ComputeCrcCallbackFunc name_cubin = nullptr;
inline thread_local CUcontext current = nullptr;

inline void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "stand-in: %s\n", otherwise);
  std::abort();
}

void require_idle(CUcontext context);
// The program's arguments are all the same, so the next one is the probes'.
inline CUgraphNode_st node_for(const CUDA_KERNEL_NODE_PARAMS& call) {
  if (!call.func->module->is_copy) return {call};
  void* const* argument = call.kernelParams;
  while (*argument == *call.kernelParams) ++argument;
  return {call, *static_cast<const lanescope::collector::ProbeArguments*>(*argument)};
}

// Tells CUPTI's subscriber, if it has asked for this callback.
void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

}  // namespace stand_in
