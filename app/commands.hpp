// What the user can ask for on the command line.
#pragma once

#include <variant>

#include "core/analysis/lines.hpp"
#include "core/import/importer.hpp"
#include "core/remote/client.hpp"

namespace lanescope {

struct RecordCommand {
  RecordRequest request;
  remote::Destination destination;  // without a host, it runs here
  std::string remote_folder;
  std::string remote_variables;  // as shell words
  bool events = false;
};

struct ServeCommand {};

struct ViewCommand {
  fs::path file;    // a profile to show, or a program to fill the Record dialog with
  Command program;  // to record at once
  fs::path baseline;
};

struct ReportCommand {
  fs::path profile;
  std::string kernel;
  std::string block;
  std::string format = "text";
  std::string rank;  // empty: by time if there are forecasts
  bool with_sass = false;
  bool with_ptx = false;
  std::optional<Inlining> inlining;
};

struct ExportCommand {
  fs::path profile;
  fs::path output;
  fs::path baseline;
  std::string kernel;
  std::string old_kernel;  // in the baseline
  std::string block;
  std::string lines;
  std::vector<std::string> notes;
  std::string topic;
  std::string panes = "both";
  std::vector<std::string> columns;
  std::vector<std::string> left_out;
  bool fold = false;
  bool live_registers = false;
  bool whole_kernel = false;
  bool dark = false;
  int scale = 2;
  std::optional<Inlining> inlining;
};

struct ImportCommand {
  ImportRequest request;
  fs::path output;
};

struct DiffCommand {
  std::array<fs::path, 2> profiles;
  std::string kernel;
  std::array<std::string, 2> own_kernels;  // in place of `kernel`, one of each profile
  std::string format = "text";
};

struct MergeCommand {
  std::vector<fs::path> profiles;
  fs::path output;
};

struct CheckCommand {
  fs::path profile;
  fs::path baseline;
  std::string kernel;
  std::optional<double> min_efficiency;  // in percent, as is the tolerance
  double tolerance = 1;
  std::optional<double> max_slowdown;
};

struct SourcesCommand {
  fs::path profile;
  std::vector<std::string> left_out;  // shell patterns
  fs::path output;
};

struct DoctorCommand {
  bool events = false;
};

struct TrialCommand {
  // These are for the processes that the trial starts.
  bool lists_gpus = false;
  std::optional<int> launch_on;
};

using AnyCommand = std::variant<RecordCommand, ViewCommand, ReportCommand, ExportCommand, ImportCommand, DiffCommand,
                                MergeCommand, CheckCommand, SourcesCommand, DoctorCommand, TrialCommand, ServeCommand>;

}  // namespace lanescope
