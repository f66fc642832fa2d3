#pragma once

#include "core/profile/profile.hpp"
#include "core/record/progress.hpp"
#include "core/support/error.hpp"
#include "core/support/processes.hpp"
#include "cupti_collector/spool/selection.hpp"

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
};

// The program ran, but there is no profile.
class NothingRecorded : public Error {
 public:
  NothingRecorded(const std::string& reason, int status) : Error("{}", reason), program_status(status) {}
  int program_status;
};

fs::path default_profile_name(const fs::path& program);

// Runs the program under the collector and saves its profile.
Recording record(const RecordRequest& request, const ReportProgress& report);

}  // namespace lanescope
