// Why a launch is not measured, in the words that the user reads. Profiles store these words, and the analysis knows
// the first nine by them, so those must not change.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace lanescope {

struct Reason {
  std::string_view words;
  bool by_choice = false;  // the user does not want it, so no estimate stands in for it
};
using Verdict = const Reason*;  // null: it is measured

namespace reasons {

inline constexpr Reason other_name{"left out by --kernel or --skip-kernel", true};
inline constexpr Reason other_number{"left out by --launch-skip or --launch-count", true};
inline constexpr Reason profiler_stopped{"outside cudaProfilerStart and cudaProfilerStop", true};
inline constexpr Reason outside_range{"outside the NVTX range", true};
inline constexpr Reason timer{"only a delay, with which XLA times other kernels", true};
inline constexpr Reason still_running{"still running when its context or the program ended"};
inline constexpr Reason conditional_node{
    "in a conditional node, which may run it any number of times; each replay of the graph counts as one launch"};
inline constexpr Reason from_device{
    "another kernel may launch it any number of times, which CUPTI does not show; each launch of that kernel counts as "
    "one"};
inline constexpr Reason for_time{"timed instead, which needs the unpatched kernel; --all-launches counts them"};

inline constexpr Reason sampled{"not in the sample that keeps the run short; --all-launches measures them"};
inline constexpr Reason timed{"the program times them, as an autotuner does; --all-launches measures them"};
inline constexpr Reason may_wait{
    "it may wait for other kernels, and measuring could hang it; --all-launches takes the risk"};
inline constexpr Reason fragile{
    "CUPTI could change its result, as it has both a recursive or indirect call and a barrier, shuffle or vote; "
    "--all-launches takes the risk"};
inline constexpr Reason gpu_busy{"launched during a stream capture, or while another kernel kept running"};
inline constexpr Reason other_source{"measured in another way"};
inline constexpr Reason not_rewritten{"--engine blocks cannot count it, as "};  // the kernel says why
inline constexpr Reason copy_not_run{"the driver did not run the copy that counts; --engine cupti counts it"};
inline constexpr Reason no_room{"its counters do not fit into the memory for them; --engine cupti counts it"};
inline constexpr Reason refused{"CUPTI could not measure on this device"};
inline constexpr Reason conditional_graph{"in a graph with conditional nodes"};
inline constexpr Reason fragile_graph{
    "only CUPTI could count it, and that would change the result of its graph, which has clusters or reads "
    "__constant__ variables"};
inline constexpr Reason multi_device{"launched on several devices in one call"};
inline constexpr Reason sharing_graph{"in a graph whose kernels share device functions"};
inline constexpr Reason lost_graph{
    "CUPTI cannot count a graph that was instantiated, or up to 13.0 replayed, while it was not measuring"};

inline constexpr Reason counters_only{"hardware counters were taken"};
inline constexpr Reason replay_of_graph{"in a graph"};
inline constexpr Reason replay_may_wait{"it polls memory, and running it again could hang it"};

inline constexpr Reason not_counted{"CUPTI returned no counts, or not those of all threads"};
inline constexpr Reason same_name{"ran together with another kernel of the same name"};
inline constexpr Reason shared_callee{"ran together with another kernel that shares its device functions"};
inline constexpr Reason with_left_out{"ran together with launches that were left out"};
inline constexpr Reason faulted{"the counts were lost when a kernel faulted"};
inline constexpr Reason detached{"the program shut CUPTI down"};

}  // namespace reasons

inline bool is_by_choice(std::string_view words) {
  using namespace reasons;
  return std::ranges::contains(std::array{other_name, other_number, profiler_stopped, outside_range, timer}, words,
                               &Reason::words);
}

// Whether not even an estimate can be made of how much such launches did.
inline bool hides_the_cost(std::string_view words) {
  using namespace reasons;
  return std::ranges::contains(std::array{still_running, conditional_node, from_device}, words, &Reason::words);
}

}  // namespace lanescope
