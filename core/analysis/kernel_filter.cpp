#include "core/analysis/kernel_filter.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <memory>
#include <set>

#include "core/analysis/counts.hpp"
#include "core/binary/symbol_names.hpp"
#include "core/support/error.hpp"

namespace lanescope {
namespace {

std::string some_kernel_names(const Profile& profile) {
  constexpr std::size_t max_names = 20;
  std::set<std::string> names;
  for (const Kernel& kernel : profile.kernels) {
    if (names.size() == max_names) return fmt::format("{} and more", fmt::join(names, ", "));
    names.insert(short_name(kernel.symbol));
  }
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::vector<std::size_t> choose_kernels(const Profile& profile, const std::string& pattern) {
  // std::regex recurses on every character, and overflows the stack on the names of template kernels.
  regex_t expression;
  if (const int error = regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB); error != 0) {
    std::array<char, 128> cause{};
    regerror(error, &expression, cause.data(), cause.size());
    throw Error("'{}' is not a regular expression: {}. Put a \\ before a bracket that stands for itself.", pattern,
                cause.data());
  }
  const std::unique_ptr<regex_t, void (*)(regex_t*)> owner(&expression, regfree);
  const auto is_in = [&](const std::string& name) { return regexec(&expression, name.c_str(), 0, nullptr, 0) == 0; };

  std::vector<std::size_t> chosen;
  std::vector<std::optional<std::uint64_t>> lost(profile.kernels.size());
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    const std::string& symbol = profile.kernels[i].symbol;
    if (!is_in(symbol) && !is_in(demangled(symbol)) && !is_in(short_name(symbol))) continue;
    chosen.push_back(i);
    if (const Counts total = KernelCounts(profile.kernels[i]).total(); total.ran()) lost[i] = total.lost();
  }
  if (chosen.empty()) throw Error("No kernel matches '{}'. The profile has: {}.", pattern, some_kernel_names(profile));
  std::ranges::stable_sort(chosen, std::greater(), [&](std::size_t kernel) { return lost[kernel]; });
  return chosen;
}

}  // namespace lanescope
