#include "app/options.hpp"

#include <charconv>
#include <format>

#include "core/topics/all_topics.hpp"
#include "ui/scene/panes.hpp"

namespace lanescope {
namespace {

constexpr const char* kernel_help = "Take only kernels whose name matches this regular expression";

constexpr const char* block_help = "Take only launches with this block shape, such as 256 or 16x16";

// CLI11 would take -1 for a very large number, and 010 for 8.
CLI::Validator whole_number_from(std::uint64_t least) {
  const auto check = [least](std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0' || number < least) {
      return std::format("'{}' is not a whole number of at least {}", text, least);
    }
    text = std::to_string(number);
    return std::string();
  };
  return {check, ""};
}

// CLI::Range would let "nan" through, which no kernel is below.
CLI::Validator percentage() {
  const auto check = [](const std::string& text) {
    double number = -1;
    const bool is_whole_text = *std::from_chars(text.data(), text.data() + text.size(), number).ptr == '\0';
    return is_whole_text && number >= 0 && number <= 100 ? "" : std::format("'{}' is not a number from 0 to 100", text);
  };
  return {check, ""};
}

void add_selection_options(CLI::App& parser, spool::Selection& selection) {
  parser.add_option("--kernel", selection.kernel, kernel_help)->type_name("REGEX");
  parser
      .add_option("--skip-kernel", selection.skip_kernel,
                  "Leave out kernels whose name matches this regular expression")
      ->type_name("REGEX");
  parser
      .add_option("--profile-from-start", selection.from_start,
                  "With off, measure nothing until the program calls cudaProfilerStart")
      ->type_name("on|off");
  parser.add_option("--nvtx-range", selection.nvtx_range, "Measure only while an NVTX range of this name is open")
      ->type_name("NAME");
  parser
      .add_option("--launch-skip", selection.launch_skip,
                  "Skip this many of the launches that the other options select")
      ->type_name("N")
      ->transform(whole_number_from(0));
  parser
      .add_option("--launch-count", selection.launch_count,
                  "Measure at most this many launches, after the skipped ones")
      ->type_name("N")
      ->transform(whole_number_from(1));
  parser
      .add_option("--engine", selection.engine,
                  "Count with CUPTI, with a rewritten copy of each kernel (blocks), or with whichever can (auto)")
      ->check(CLI::IsMember({spool::engines::automatic, spool::engines::cupti, spool::engines::blocks}));
  parser.add_flag("--all-launches", selection.all_launches,
                  "Count every selected launch instead of a sample, however long that takes");
  parser.add_flag("--no-time", selection.without_time, "Only count: take neither durations nor samples of stalls");
}

void add_inlining_option(CLI::App& parser, std::optional<Inlining>& inlining) {
  static const std::map<std::string, Inlining> names{
      {"written", Inlining::written}, {"own", Inlining::own}, {"callers", Inlining::callers}};
  parser
      .add_option_function<std::string>(
          "--inlined", [&](const std::string& name) { inlining = names.at(name); },
          "Show inlined code where it is written, on your own innermost line, or on your outermost call")
      ->check(CLI::IsMember(names));
}

}  // namespace

void add_options(CLI::App& parser, RecordCommand& command) {
  parser
      .add_option("-o,--output", command.request.output,
                  "Where to save the profile; %p is the process id, %h the host and %q{VAR} a variable (default: "
                  "PROGRAM.lanescope)")
      ->type_name("FILE");
  parser.add_option("--sources-under", command.request.sources_under, "Store only the sources in this folder")
      ->type_name("DIR");
  add_selection_options(parser, command.request.selection);
  parser.add_flag("--counters", command.request.counters,
                  "Add hardware counters, for which the program runs a second time");
  CLI::Option* host = parser.add_option("--host", command.destination.host, "Record on this machine, through ssh")
                          ->type_name("[USER@]HOST");
  parser.add_option("--remote-dir", command.remote_folder, "The working folder on the remote machine")
      ->type_name("DIR")
      ->needs(host);
  parser.add_option("--remote-env", command.remote_variables, "Environment variables to set on the remote machine")
      ->type_name("'NAME=VALUE ...'")
      ->envname("LANESCOPE_REMOTE_ENV");
  parser
      .add_option("--remote-lanescope", command.destination.lanescope,
                  "The path of lanescope on the remote machine, if it is not on PATH")
      ->type_name("FILE")
      ->needs(host);
  parser.add_flag("--events", command.events, "Report progress to the window")->group("");
  parser.allow_extras();
}

void add_options(CLI::App& parser, ViewCommand& command) {
  parser.add_option("FILE", command.file, "A profile or a file of Nsight Compute to show, or a program to record");
  parser.add_option("--baseline", command.baseline, "An earlier profile to compare it with")
      ->type_name("FILE")
      ->needs("FILE");
}

void add_options(CLI::App& parser, ReportCommand& command) {
  parser.add_option("FILE", command.profile, "The profile")->required();
  parser.add_option("--kernel", command.kernel, kernel_help)->type_name("REGEX");
  parser.add_option("--block", command.block, block_help)->type_name("SHAPE");
  parser.add_option("--format", command.format)->check(CLI::IsMember({"text", "json", "csv", "markdown"}));
  parser.add_option("--rank", command.rank, "The order of the findings (default: time, if the profile has it)")
      ->check(CLI::IsMember({"loss", "time"}));
  add_inlining_option(parser, command.inlining);
  parser.add_flag("--sass", command.with_sass, "Give the counts of each instruction");
  parser.add_flag("--ptx", command.with_ptx, "Give the counts of each line of PTX")->excludes("--sass");
}

void add_options(CLI::App& parser, ExportCommand& command) {
  parser.add_option("FILE", command.profile, "The profile")->required();
  parser.add_option("-o,--output", command.output, "The picture")->required()->type_name("OUT.{png,svg,pdf}");
  parser.add_option("--kernel", command.kernel, kernel_help)->type_name("REGEX");
  parser.add_option("--block", command.block, block_help)->type_name("SHAPE");
  parser.add_option("--lines", command.lines, "The lines to show (default: those around the worst)")
      ->type_name("SOURCE:FROM-TO");
  parser.add_flag("--whole-kernel", command.whole_kernel, "Show all of the kernel's lines and instructions");
  std::vector<std::string> topics;
  for (const Topic* topic : all_topics()) topics.emplace_back(topic->name);
  parser.add_option("--show", command.topic, "What the bars show (default: the topic of the first finding)")
      ->check(CLI::IsMember(topics));
  parser.add_option("--without", command.left_out, "Parts of the picture to leave out")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"header", "panel"}));
  std::vector<std::string> panes;
  panes.reserve(ui::pane_choices.size());
  for (const ui::PaneChoice& choice : ui::pane_choices) panes.emplace_back(choice.name);
  parser.add_option("--panes", command.panes, "Which panes to draw")->check(CLI::IsMember(panes));
  std::vector<std::string> columns;
  for (const NumberColumn* column : all_columns()) columns.emplace_back(column->name);
  parser.add_option("--columns", command.columns, "Numbers to show beside the bars")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(columns));
  parser.add_flag("--fold", command.fold, "Fold long stretches of cold code away");
  parser.add_flag("--live-registers", command.live_registers, "Add a column with the number of live registers");
  // Not a list option, which would take [a,b] apart.
  parser
      .add_option_function<std::string>(
          "--note", [&](const std::string& note) { command.notes.push_back(note); },
          "A numbered note, for this picture only; there may be several")
      ->trigger_on_parse()
      ->type_name("SOURCE:LINE=TEXT");
  parser.add_option("--scale", command.scale, "How many times a PNG is enlarged (default: 2)")->check(CLI::Range(1, 4));
  parser.add_flag("--dark", command.dark, "Use the dark colours");
  add_inlining_option(parser, command.inlining);
  CLI::Option* baseline =
      parser.add_option("--baseline", command.baseline, "Show it beside this earlier profile")->type_name("FILE");
  for (const char* other : {"--panes", "--whole-kernel", "--inlined", "--columns", "--fold", "--live-registers"})
    baseline->excludes(other);
  parser.add_option("--old-kernel", command.old_kernel, "Compare the kernel with this one of the baseline")
      ->type_name("REGEX")
      ->needs(baseline)
      ->needs("--kernel");
}

void add_options(CLI::App& parser, ImportCommand& command) {
  parser.add_option("NCU_FILE", command.request.file, "An .ncu-rep, or the CSV of its source page")->required();
  parser.add_option("-o,--output", command.output, "The profile (default: NCU_FILE, ending in .lanescope)")
      ->type_name("FILE");
  parser
      .add_option("--cubin", command.request.cubin,
                  "The cubin that was profiled, which gives source lines and inlined calls")
      ->type_name("FILE");
  parser
      .add_option("--source-dir", command.request.source_folder, "Where to look for sources that were built elsewhere")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
}

void add_options(CLI::App& parser, DiffCommand& command) {
  parser.add_option("OLD", command.profiles[0], "The earlier profile")->required();
  parser.add_option("NEW", command.profiles[1], "The later profile")->required();
  CLI::Option* both = parser.add_option("--kernel", command.kernel, kernel_help)->type_name("REGEX");
  CLI::Option* old = parser.add_option("--old-kernel", command.own_kernels[0], "Compare only this kernel of OLD");
  CLI::Option* recent = parser.add_option("--new-kernel", command.own_kernels[1], "Compare it with this kernel of NEW");
  old->type_name("REGEX")->needs(recent)->excludes(both);
  recent->type_name("REGEX")->needs(old);
  parser.add_option("--format", command.format)->check(CLI::IsMember({"text", "json", "markdown"}));
}

void add_options(CLI::App& parser, MergeCommand& command) {
  parser.add_option("FILE", command.profiles, "The profiles")->required();
  parser.add_option("-o,--output", command.output, "Where to save the merged profile")->required()->type_name("FILE");
}

void add_options(CLI::App& parser, CheckCommand& command) {
  parser.add_option("FILE", command.profile, "The profile")->required();
  parser.add_option("--kernel", command.kernel, kernel_help)->type_name("REGEX");
  parser
      .add_option("--min-warp-efficiency", command.min_efficiency,
                  "Fail if a kernel's warp execution efficiency is below this")
      ->check(percentage())
      ->type_name("PERCENT");
  CLI::Option* baseline =
      parser.add_option("--baseline", command.baseline, "Fail if a kernel is worse than in this earlier profile")
          ->type_name("FILE");
  parser.add_option("--tolerance", command.tolerance, "How much worse than the baseline a kernel may be (default: 1)")
      ->check(percentage())
      ->type_name("PERCENT")
      ->needs(baseline);
  parser
      .add_option("--max-slowdown", command.max_slowdown,
                  "Also fail if a kernel takes this much longer than in the baseline, beyond the noise")
      ->check(percentage())
      ->type_name("PERCENT")
      ->needs(baseline);
}

void add_options(CLI::App& parser, SourcesCommand& command) {
  parser.add_option("FILE", command.profile, "The profile")->required();
  CLI::Option* output =
      parser.add_option("-o,--output", command.output, "Where to save a copy of the profile")->type_name("FILE");
  CLI::Option* left_out =
      parser
          .add_option_function<std::string>(
              "--leave-out", [&](const std::string& pattern) { command.left_out.push_back(pattern); },
              "Leave the sources whose path matches out of the copy, such as '*' or '*/secret/*'; there may be several")
          ->trigger_on_parse()
          ->type_name("PATTERN")
          ->needs(output);
  output->needs(left_out);
}

void add_options(CLI::App& parser, TrialCommand& command) {
  parser.add_flag("--list", command.lists_gpus)->group("");
  parser.add_option("--launch-on", command.launch_on)->group("");
}

void add_options(CLI::App& parser, DoctorCommand& command) {
  parser.add_flag("--events", command.events, "Report to the window")->group("");
}

}  // namespace lanescope
