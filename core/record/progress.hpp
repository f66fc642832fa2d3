#pragma once

#include <functional>

#include "core/spool/checkpoint.hpp"

namespace lanescope {

// Words for the user while a recording runs. An urgent one asks for a decision.
using ReportProgress = std::function<void(const std::string& text, bool urgent)>;

// Reports what has changed since the last call.
class ProgressReporter {
 public:
  explicit ProgressReporter(ReportProgress report) : report_(std::move(report)) {}

  void update(const spool::Progress& progress);

 private:
  ReportProgress report_;
  spool::Progress last_;
};

}  // namespace lanescope
