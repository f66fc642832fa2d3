#include "core/record/progress.hpp"

#include <format>

#include "core/model/symbol_names.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

std::string pattern_for(const std::string& symbol) {
  const std::string name = short_name(symbol);
  const std::size_t end = name.find_first_of("<>(){}[]*+?.|$^\\ ");
  return end == std::string::npos ? '^' + name + '$' : name.substr(0, end);
}

}  // namespace

void ProgressReporter::update(const spool::Progress& progress) {
  if (!progress.slow_kernel.empty() && progress.slow_kernel != last_.slow_kernel) {
    report_(std::format("{} is slow under measurement and still running. To leave it out, record with --skip-kernel {}",
                        short_name(progress.slow_kernel), shell_words({pattern_for(progress.slow_kernel)})),
            true);
  } else if (progress.slow_kernel.empty() && progress != last_) {
    report_(progress.launches == 0 ? "no launch counted yet"
                                   : describe_launches(progress.launches, progress.measured) + " so far",
            false);
  }
  last_ = progress;
}

}  // namespace lanescope
