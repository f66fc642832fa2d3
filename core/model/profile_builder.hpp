#pragma once

#include <functional>

#include "core/model/code_builder.hpp"
#include "core/model/kernel_sums.hpp"

namespace lanescope {

// Makes a profile of a recording, of an import, or of other profiles. Each `add` returns the index of what it was
// given, and takes what it has seen before only once.
class ProfileBuilder {
 public:
  // `identity` keeps equal devices apart.
  std::uint32_t add_device(const Device& device, const std::string& identity = {});
  // `variant` keeps apart sources that have the same path and text.
  std::uint32_t add_source(SourceFile source, std::uint64_t variant = 0);
  // It is summed with an earlier kernel that has the same code and metrics on the same device. One without code has no
  // index yet.
  std::optional<std::uint32_t> add_kernel(Kernel kernel);
  void add_note(const Note& note);

  // A kernel without code is summed with the only build of its name, if there is one, and otherwise goes to the end.
  Profile finish(Run run);

 private:
  Profile profile_;
  std::vector<std::string> device_identities_;
  std::multimap<std::pair<std::string, std::uint64_t>, std::uint32_t> sources_by_path_;
  std::multimap<std::string, std::uint32_t> kernels_by_symbol_;
  std::map<std::pair<std::uint32_t, std::string>, Kernel> without_code_;  // by device and symbol
};

// Gives what is known of a function's code. It adds the locations that it refers to.
using DescribeSection = std::function<CodeBuilder::Section(const std::string& symbol, CodeBuilder& code)>;

// Joins the sums with their code: the kernel's own first, then that of its callees. Each of the `collected` metrics
// gets a column, even if all of its counts are zero.
Kernel kernel_with_code(const KernelSums& sums, const PerMetric<bool>& collected, const DescribeSection& describe);

}  // namespace lanescope
