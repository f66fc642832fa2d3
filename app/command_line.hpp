// The command line of both programs: `lanescope` hands `view` and `export` to `lanescope-gui` as they were typed.
#pragma once

#include <functional>
#include <variant>

#include "core/analysis/lines.hpp"
#include "core/import/importer.hpp"
#include "core/record/recorder.hpp"

namespace lanescope {

struct RecordCommand {
  RecordRequest request;
  bool events = false;
};

struct ViewCommand {
  Command target;  // nothing, a profile, or a program and its arguments
  bool is_program = false;
};

struct ReportCommand {
  fs::path profile;
  std::string kernel;
  std::string block;
  std::string format = "text";
  std::string rank = "loss";
  bool with_sass = false;
  std::optional<Inlining> inlining;
};

struct ExportCommand {
  fs::path profile;
  fs::path output;
  std::string kernel;
  std::string block;
  std::string lines;
  std::vector<std::string> notes;
  std::optional<Topic> topic;
  std::string panes = "both";
  std::vector<std::string> columns;
  bool fold = false;
  bool whole_kernel = false;
  bool dark = false;
  int scale = 2;
  std::optional<Inlining> inlining;
};

struct ImportCommand {
  ImportRequest request;
  fs::path output;
};

struct DoctorCommand {
  bool events = false;
};

using AnyCommand = std::variant<RecordCommand, ViewCommand, ReportCommand, ExportCommand, ImportCommand, DoctorCommand>;

// Parses the arguments and calls `run`. Turns help, bad usage and errors into messages and an exit status.
int run_command_line(int argc, char** argv, const std::function<int(const AnyCommand&)>& run);

// To standard error, with the program's name before it.
void print_message(std::string_view text);

}  // namespace lanescope
