// The forms of idleness that call for advice of their own, or for none.
#pragma once

#include "core/diagnosis/diagnosis.hpp"
#include "core/sass/data_flow.hpp"

namespace lanescope::threads {

namespace form {

inline constexpr CauseForm indirect_call{
    "indirect_call", "call through a pointer",
    "The threads of a warp call different functions here, through a pointer or a virtual function, and the warp runs "
    "each in turn.",
    "Group the objects by their type, so that the threads of a warp call the same function."};
inline constexpr CauseForm one_thread{
    "one_thread", "job for one thread",
    "One thread of the warp does this for all, such as an atomic, a store, a print, a signal or a bulk copy."};
inline constexpr CauseForm reduction{"reduction", "end of a reduction",
                                     "Each step of a reduction needs half as many threads as the one before."};
inline constexpr CauseForm single_thread_kernel{"single_thread_kernel", "kernel of one thread",
                                                "The kernel is launched with a single thread."};

}  // namespace form

// What a condition keeps threads from.
struct IdledCode {
  std::vector<std::uint32_t> instructions;
  bool has_one_thread = false;  // in each execution
};

// `one_thread`, `reduction` or null, for a branch, an exit or the instruction that sets a predicate.
const CauseForm* form_by_design(DataFlow& flow, std::uint32_t condition, const IdledCode& idled);

// Sets the form and the root of each cause that is large enough to be shown.
void find_forms(Diagnosis& diagnosis, const KernelCounts& counts, const FlowGraph& graph);

}  // namespace lanescope::threads
