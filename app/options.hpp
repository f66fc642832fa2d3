// The options of each command. They point into it.
#pragma once

#include <CLI/CLI.hpp>

#include "app/commands.hpp"

namespace lanescope {

void add_options(CLI::App& parser, RecordCommand& command);
void add_options(CLI::App& parser, ViewCommand& command);
void add_options(CLI::App& parser, ReportCommand& command);
void add_options(CLI::App& parser, ExportCommand& command);
void add_options(CLI::App& parser, ImportCommand& command);
void add_options(CLI::App& parser, DiffCommand& command);
void add_options(CLI::App& parser, MergeCommand& command);
void add_options(CLI::App& parser, CheckCommand& command);
void add_options(CLI::App& parser, SourcesCommand& command);
void add_options(CLI::App& parser, DoctorCommand& command);
void add_options(CLI::App& parser, TrialCommand& command);
inline void add_options(CLI::App& parser, ServeCommand& /*command*/) { parser.group(""); }

}  // namespace lanescope
