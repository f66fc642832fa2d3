#include "core/record/empty_run.hpp"

#include <cstring>
#include <format>

#include "core/model/kernel_pattern.hpp"
#include "core/model/symbol_names.hpp"
#include "core/record/driver.hpp"
#include "core/record/program_check.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string why_no_launch_was_measured(const std::vector<KernelSums>& kernels, const spool::Selection& selection) {
  const KernelPattern wanted(selection.kernel);
  std::vector<std::string> symbols;
  Unmeasured unmeasured;
  for (const KernelSums& kernel : kernels) {
    symbols.push_back(kernel.symbol);
    if (!wanted.matches(kernel.symbol)) continue;
    for (const auto& [reason, launches] : kernel.unmeasured) unmeasured[reason] += launches;
  }
  if (unmeasured.empty()) {
    return std::format("No kernel matches '{}'. The program launched: {}.", selection.kernel,
                       list_kernel_names(symbols));
  }
  std::vector<std::string> reasons;
  for (const auto& [reason, launches] : unmeasured) {
    reasons.push_back(std::format("{}: {}", counted(launches, "launch", "launches"), reason));
  }
  return std::format(
      "No launch was measured ({}). Check the options, and that the kernels finish without an error. The program "
      "launched: {}.",
      join(reasons, "; "), list_kernel_names(symbols));
}

}  // namespace

std::string no_cuda_in(const std::string& program) {
  return std::format("{} has no CUDA code in it. Name the program that launches the kernels.", program);
}

std::string why_nothing_was_measured(const Spool& spool, const Ending& ending, const Command& command,
                                     const spool::Selection& selection) {
  const fs::path program = command[0];
  if (!spool.sum.problems.empty()) return join(spool.sum.problems, " ");
  if (!spool.sum.kernels.empty()) return why_no_launch_was_measured(spool.sum.kernels, selection);
  try {
    describe_gpus();
  } catch (const Error& error) {
    if (!shows_no_cuda(command)) return error.what();
  }
  if (ending.signal != 0) {
    return std::format(
        "{} was ended by signal {} ({}) before a kernel was measured. Let it run until one has finished.",
        program.string(), ending.signal, strsignal(ending.signal));
  }
  if (ending.status != 0) {
    return std::format("{} failed with status {} before a kernel was measured. Check that it runs without Lanescope.",
                       program.string(), ending.status);
  }
  if (!spool.sum.complete) {
    return std::format("{} ended abruptly, before a kernel was measured. Call cudaDeviceSynchronize() before it exits.",
                       program.string());
  }
  if (spool.processes > 0) {
    return std::format(
        "{} used CUDA but launched no kernel. Check its arguments, and with cudaGetLastError() that its launches "
        "succeed.",
        program.string());
  }
  if (shows_no_cuda(command)) return no_cuda_in(program);
  return std::format(
      "{} never used CUDA. Check its arguments, and that a script passes its environment on. For other nodes, put "
      "lanescope record inside the launcher.",
      program.string());
}

}  // namespace lanescope
