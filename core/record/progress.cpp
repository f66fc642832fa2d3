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
  const auto& [symbol, why] = progress.slow;
  if (!symbol.empty() && symbol != last_.slow.symbol) {
    report_(std::format("{} is slow and still running, as CUPTI counts each of its instructions{}. To leave it "
                        "out, record with --skip-kernel {}",
                        short_name(symbol), why.empty() ? "" : std::format(" ({})", printable(why)),
                        shell_words({pattern_for(symbol)})),
            true);
  } else if (symbol.empty() && progress != last_) {
    report_(progress.launches == 0 ? "no launch counted yet"
                                   : describe_launches(progress.launches, progress.measured) + " so far",
            false);
  }
  last_ = progress;
}

}  // namespace lanescope
