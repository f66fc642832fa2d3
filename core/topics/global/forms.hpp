// Why an access is scattered, or goes to local memory, as far as the code shows it.
#pragma once

#include "core/diagnosis/cause.hpp"
#include "core/sass/data_flow.hpp"

namespace lanescope::global {

namespace form {

inline constexpr CauseForm stride{
    "stride", "strided access",
    "The addresses of neighbouring threads lie a fixed step apart, as in a matrix's column or one field of a struct.",
    "Let threadIdx.x run along the last index. If the data has to be read the other way, transpose it, or go through "
    "a tile in shared memory."};
inline constexpr CauseForm misaligned{
    "misaligned", "misaligned access",
    "The threads' addresses are consecutive, but the first does not start a sector of 32 bytes.",
    "Start each warp at a multiple of 32 bytes: pad the rows, as cudaMallocPitch does, or shift the index."};
inline constexpr CauseForm array_of_structs{
    "array_of_structs", "array of structs",
    "Each thread accesses the fields of its own struct one by one, so each access skips the other fields.",
    "Keep an array for each field, or move the whole struct at once, as an aligned type of 8 or 16 bytes."};
inline constexpr CauseForm gather{
    "gather", "access through an index",
    "The address comes from data that each thread has loaded, so the data decides how far apart a warp's addresses "
    "lie.",
    "Renumber or sort the items so that neighbouring threads use neighbouring indices. Keep what is read through one "
    "index side by side, and load it at once."};
inline constexpr CauseForm own_run{
    "own_run", "a run for each thread",
    "Each thread walks through its own part of the array, so a warp's addresses lie a whole part apart.",
    "Let the threads of a warp walk through one part together, or interleave the parts, so that their k-th items lie "
    "side by side."};

inline constexpr CauseForm local_array{
    "local_array", "array in local memory",
    "A thread's array has an index that is not known at compile time, so it cannot live in registers.",
    "Index it with constants only, as by unrolling its loops, or keep it in shared memory."};
inline constexpr CauseForm spill{
    "spill", "spilled registers", "The kernel has more live values than registers, so some go to memory.",
    "Allow more registers (__launch_bounds__, -maxrregcount), or keep fewer values live, as by unrolling less."};
inline constexpr CauseForm call_stack{
    "call_stack", "call stack", "A function that is not inlined saves registers on the thread's stack at each call.",
    "Turn a recursion into a loop. Let other functions be inlined, with __forceinline__ or link-time optimisation."};
inline constexpr CauseForm printf_arguments{"printf_arguments", "arguments of printf",
                                            "printf takes its arguments on the thread's stack."};

}  // namespace form

// For the causes of single accesses, whose `lost` and `ideal` are set. These set their form and their root.
void find_form_of_scattering(Cause& cause, DataFlow& flow, const KernelCounts& counts);
void find_form_of_local_memory(Cause& cause, DataFlow& flow, const KernelCounts& counts);

}  // namespace lanescope::global
