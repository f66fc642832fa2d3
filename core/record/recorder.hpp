#pragma once

#include "core/model/profile.hpp"
#include "core/record/progress.hpp"
#include "core/spool/selection.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"

namespace lanescope {

struct RecordRequest {
  Command command;
  fs::path output;  // empty: named after the program, in the working folder
  fs::path sources_under;
  spool::Selection selection;
  bool counters = false;
};

struct Recording {
  Profile profile;
  fs::path path;  // not the requested one, if that would have cost an earlier profile or this one
  bool is_flawed = false;
};

// The program ran, but there is no profile.
class NothingRecorded : public Error {
 public:
  NothingRecorded(const std::string& reason, int status) : Error("{}", reason), program_status(status) {}
  int program_status;
};

// That of the program if it failed, and otherwise 2.
inline int status_after(const std::exception& error) {
  const auto* empty = dynamic_cast<const NothingRecorded*>(&error);
  return empty != nullptr && empty->program_status != 0 ? empty->program_status : exit_bad_input;
}

// Runs the program under the collector and saves its profile.
Recording record(const RecordRequest& request, const ReportProgress& report);

}  // namespace lanescope
