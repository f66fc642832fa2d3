// A user's program for the stand-in driver: `stand-in-program CUBIN SCENARIO`. The cubin is that of zoo.cu.
#include <cuda.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

const char* cubin = nullptr;

// A context with the cubin loaded. It is current on the thread that makes it.
struct Session {
  Session() {
    cuDevicePrimaryCtxRetain(&context, 0);
    cuModuleLoad(&module, cubin);
    cuModuleGetFunction(&uniform, module, "uniform");
    cuModuleGetFunction(&if_else, module, "if_else");
  }
  void end() const {
    cuModuleUnload(module);
    cuCtxDestroy(context);
  }

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction uniform = nullptr;
  CUfunction if_else = nullptr;
};

void launch(CUfunction kernel, unsigned threads, CUstream stream = nullptr) {
  std::array<void*, 8> arguments{};
  arguments.fill(&threads);
  cuLaunchKernel(kernel, 2, 1, 1, threads, 1, 1, 0, stream, arguments.data(), nullptr);
}

void on_four_threads(auto work) {
  std::vector<std::jthread> threads;
  for (unsigned number = 1; number <= 4; ++number) threads.emplace_back(work, number);
}

void threads() {
  const Session session;
  on_four_threads([&](unsigned number) {
    cuCtxSetCurrent(session.context);
    for (int round = 0; round < 50; ++round) {
      CUstream stream = nullptr;
      cuStreamCreate(&stream, 0);
      launch(session.uniform, 32 * number, stream);
      launch(session.if_else, 64, stream);
      cuStreamDestroy(stream);
      if (round % 10 == 0) cuCtxSynchronize();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));  // so that the collector's own thread gets turns
    }
  });
  session.end();
}

void contexts() {
  on_four_threads([](unsigned /*number*/) {
    for (int round = 0; round < 10; ++round) {
      const Session session;
      launch(session.uniform, 32);
      session.end();
    }
  });
}

void two_contexts() {
  const Session first;
  launch(first.uniform, 32);
  const Session second;
  launch(second.uniform, 32);
}

void graph() {
  const Session session;
  CUstream stream = nullptr;
  cuStreamCreate(&stream, 0);
  launch(session.uniform, 32, stream);
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch(session.uniform, 64, stream);
  launch(session.if_else, 64, stream);
  std::this_thread::sleep_for(std::chrono::milliseconds(250));
  CUgraph captured = nullptr;
  cuStreamEndCapture(stream, &captured);
  CUgraphExec executable = nullptr;
  cuGraphInstantiateWithFlags(&executable, captured, 0);
  cuGraphDestroy(captured);
  for (int round = 0; round < 3; ++round) cuGraphLaunch(executable, stream);
  cuGraphExecDestroy(executable);
  cuStreamDestroy(stream);
  session.end();
}

// These leave the context as it is, as most programs do.
const Session& lasting_session() {
  static const Session session;
  return session;
}

void refused() {
  launch(lasting_session().uniform, 2048);
  launch(lasting_session().uniform, 32);
}

void forks() {
  launch(lasting_session().uniform, 32);
  if (fork() == 0) std::exit(0);
  wait(nullptr);
  launch(lasting_session().uniform, 32);
}

void late() {
  std::atexit([] { launch(lasting_session().if_else, 64); });
  launch(lasting_session().uniform, 32);
}

// Its parent ends well, so only the spool shows that something may be missing.
void killed() {
  if (fork() != 0) return void(wait(nullptr));
  cuInit(0);
  launch(lasting_session().uniform, 32);
  cuCtxSynchronize();
  std::raise(SIGKILL);
}

void stopped() {
  CUfunction endless = nullptr;
  cuModuleGetFunction(&endless, lasting_session().module, "mandelbrot");
  launch(lasting_session().uniform, 32);
  launch(endless, 32);
  std::this_thread::sleep_for(std::chrono::seconds(2));
  std::raise(SIGINT);
}

void stream_of_another_context() {
  const Session first;
  CUstream stream = nullptr;
  cuStreamCreate(&stream, 0);
  launch(first.uniform, 32, stream);
  const Session second;
  launch(second.if_else, 32);
  cuStreamDestroy(stream);
  second.end();
  cuCtxSetCurrent(first.context);
  first.end();
}

// A copy has room for 512 threads.
void large_blocks() {
  for (const unsigned threads : {512, 1024, 512}) launch(lasting_session().uniform, threads);
}

// The launches of 32 threads are in a range "größe", each named in another way. Those of 64 are in none.
void ranges() {
  struct Payload {
    int step;
    const char* name;
  };
  const std::array<nvtxPayloadSchemaEntry_t, 3> fields{
      {{0, NVTX_PAYLOAD_ENTRY_TYPE_INT}, {NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE, NVTX_PAYLOAD_ENTRY_TYPE_CSTRING}}};
  const nvtxPayloadSchemaAttr_t schema{.fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES, .entries = fields.data()};
  const Payload payload{1, "größe"};
  const nvtxPayloadData_t data{nvtxPayloadSchemaRegister(nullptr, &schema), sizeof payload, &payload};
  const auto inside = [](auto end) {
    launch(lasting_session().uniform, 32);
    end();
    launch(lasting_session().uniform, 64);
  };
  nvtxRangePushW(L"größe");
  nvtxRangePushPayload(nullptr, nullptr, 0);
  nvtxRangePop();
  inside(nvtxRangePop);
  nvtxRangePushPayload(nullptr, &data, 1);
  inside([] { nvtxRangePopPayload(nullptr, nullptr, 0); });
  const nvtxRangeId_t range = nvtxRangeStartPayload(nullptr, &data, 1);
  inside([&] { nvtxRangeEnd(range); });
  const nvtxEventAttributes_t attributes{
      .payloadType = NVTX_PAYLOAD_TYPE_EXT, .reserved0 = 1, .payload = {reinterpret_cast<std::uintptr_t>(&data)}};
  nvtxRangePushEx(&attributes);
  inside(nvtxRangePop);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  cubin = argv[1];
  if (argv[2] != std::string("killed")) cuInit(0);
  const std::map<std::string, void (*)()> scenarios{
      {"threads", threads},   {"large_blocks", large_blocks},
      {"contexts", contexts}, {"two_contexts", two_contexts},
      {"graph", graph},       {"refused", refused},
      {"ranges", ranges},     {"forks", forks},
      {"late", late},         {"killed", killed},
      {"stopped", stopped},   {"stream_of_another_context", stream_of_another_context}};
  scenarios.at(argv[2])();
}
