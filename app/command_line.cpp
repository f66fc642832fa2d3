#include "app/command_line.hpp"

#include <CLI/CLI.hpp>

#include <charconv>

#include "core/analysis/number_columns.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr const char* examples = R"(Examples:
  lanescope record -- ./spmv matrix.mtx     record a program that was built with -lineinfo
  lanescope view spmv.lanescope             look at the result
  lanescope export spmv.lanescope -o spmv.png --lines spmv.cu:10-30)";

constexpr const char* kernel_help = "Only kernels whose name holds this regular expression";

constexpr const char* block_help = "Only launches with this block shape, such as 256 or 16x16";

// CLI11 would take -1 for a very large number, and 010 for 8.
CLI::Validator whole_number_from(std::uint64_t least) {
  const auto check = [least](std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0' || number < least) {
      return fmt::format("'{}' is not a whole number of at least {}", text, least);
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
    return is_whole_text && number >= 0 && number <= 100 ? "" : fmt::format("'{}' is not a number from 0 to 100", text);
  };
  return {check, ""};
}

void add_selection_options(CLI::App& command, spool::Selection& selection) {
  command.add_option("--kernel", selection.kernel, kernel_help)->type_name("REGEX");
  command.add_option("--skip-kernel", selection.skip_kernel, "Not kernels whose name holds this one")
      ->type_name("REGEX");
  command.add_option("--profile-from-start", selection.from_start, "With off, wait for cudaProfilerStart")
      ->type_name("on|off");
  command.add_option("--nvtx-range", selection.nvtx_range, "Only while an NVTX range of this name is open")
      ->type_name("NAME");
  command.add_option("--launch-skip", selection.launch_skip, "Pass over this many of those launches")
      ->type_name("N")
      ->transform(whole_number_from(0));
  command.add_option("--launch-count", selection.launch_count, "Then take this many")
      ->type_name("N")
      ->transform(whole_number_from(1));
  command.add_flag("--all-launches", selection.all_launches, "Measure them all, however long it takes, not a sample");
}

void add_inlining_option(CLI::App& command, std::optional<Inlining>& inlining) {
  static const std::map<std::string, Inlining> names{
      {"written", Inlining::written}, {"own", Inlining::own}, {"callers", Inlining::callers}};
  command
      .add_option_function<std::string>(
          "--inlined", [&](const std::string& name) { inlining = names.at(name); },
          "Show inlined code where it is written, on your own innermost line, or on your outermost call")
      ->check(CLI::IsMember(names));
}

// What follows -- belongs to the user's program, and CLI11 would reinterpret some of it, such as [a,b].
class Parser {
 public:
  Parser(int argc, char** argv) {
    const auto end = argv + argc;
    const auto separator = std::find(argv, end, std::string_view("--"));
    own_.assign(std::reverse_iterator(separator), std::reverse_iterator(argv + 1));
    program_.assign(std::min(separator + 1, end), end);
    chosen_ = ViewCommand{program_, !program_.empty()};  // without a command, the window opens

    app_.set_version_flag("--version", "Lanescope " LANESCOPE_VERSION);
    app_.require_subcommand(0, 1);
    add_record();
    add_view();
    add_report();
    add_export();
    add_import();
    add_diff();
    add_merge();
    add_check();
    add_sources();
    add_doctor();
    app_.add_subcommand("serve", "The other end of record --host")->group("")->callback([this] {
      chosen_ = ServeCommand();
    });
    app_.footer(examples);
  }

  // The command, or the exit status if there is nothing more to do.
  std::variant<AnyCommand, int> parse() {
    try {
      if (!own_.empty() &&
          app_.get_subcommands([&](CLI::App* known) { return known->check_name(own_.back()); }).empty() &&
          !own_.back().starts_with('-')) {
        throw Error("'{0}' is not a command. To open a file, write: lanescope view {0}. See 'lanescope --help'.",
                    own_.back());
      }
      app_.parse(own_);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      throw Error("{}. See 'lanescope --help'.", error.what());
    }
    if (!program_.empty() && !std::holds_alternative<RecordCommand>(chosen_) &&
        !std::holds_alternative<ViewCommand>(chosen_)) {
      throw Error("Only record and view take a program after --. See 'lanescope --help'.");
    }
    return chosen_;
  }

 private:
  void add_record() {
    CLI::App* command =
        app_.add_subcommand("record", "Run a program and save its profile: record [OPTIONS] -- PROGRAM [ARGS]");
    command
        ->add_option("-o,--output", record_.request.output,
                     "The profile, with %p, %h or %q{VAR} (default: PROGRAM.lanescope)")
        ->type_name("FILE");
    command->add_option("--sources-under", record_.request.sources_under, "Store only the sources in this folder")
        ->type_name("DIR");
    add_selection_options(*command, record_.request.selection);
    command->add_flag("--counters", record_.request.counters,
                      "Add hardware counters, for which the program runs a second time");
    CLI::Option* host = command->add_option("--host", record_.destination.host, "Record on this machine, through ssh")
                            ->type_name("[USER@]HOST");
    command->add_option("--remote-dir", record_.remote_folder, "The working folder there")
        ->type_name("DIR")
        ->needs(host);
    command->add_option("--remote-env", record_.remote_variables, "Variables to set there")
        ->type_name("'NAME=VALUE ...'")
        ->envname("LANESCOPE_REMOTE_ENV");
    command
        ->add_option("--remote-lanescope", record_.destination.lanescope, "Where lanescope lies there, if not on PATH")
        ->type_name("FILE")
        ->needs(host);
    command->add_flag("--events", record_.events, "Report progress to the window")->group("");
    command->allow_extras();
    command->callback([this, command] {
      const Command extras = command->remaining();
      if (!extras.empty() && extras[0].starts_with('-')) throw CLI::ExtrasError(extras);
      if (!extras.empty() || program_.empty()) {
        throw Error("Name the program after two dashes: lanescope record -- {}",
                    extras.empty() ? "PROGRAM [ARGS]" : shell_words(extras));
      }
      record_.request.command = program_;
      chosen_ = record_;
    });
  }

  void add_view() {
    CLI::App* command = app_.add_subcommand("view", "Open the window: view [FILE | -- PROGRAM [ARGS]]");
    command->add_option("FILE", view_file_, "A profile or a file of Nsight Compute to show, or a program to record");
    command->add_option("--baseline", view_baseline_, "An earlier profile to compare it with")
        ->type_name("FILE")
        ->needs("FILE");
    command->callback([this] {
      if (!view_file_.empty() && !program_.empty())
        throw Error("Name either a file or, after --, a program; not both.");
      if (!view_file_.empty()) chosen_ = ViewCommand{{view_file_}, false, view_baseline_};
    });
  }

  void add_report() {
    CLI::App* command = app_.add_subcommand("report", "Print a profile's findings and counts");
    command->add_option("FILE", report_.profile, "The profile")->required();
    command->add_option("--kernel", report_.kernel, kernel_help)->type_name("REGEX");
    command->add_option("--block", report_.block, block_help)->type_name("SHAPE");
    command->add_option("--format", report_.format)->check(CLI::IsMember({"text", "json", "csv"}));
    command->add_option("--rank", report_.rank, "The order of the findings; time needs record --counters")
        ->check(CLI::IsMember({"loss", "time"}));
    add_inlining_option(*command, report_.inlining);
    command->add_flag("--sass", report_.with_sass, "Give the counts of each instruction");
    command->callback([this] { chosen_ = report_; });
  }

  void add_export() {
    CLI::App* command = app_.add_subcommand("export", "Save a picture of source and SASS; needs no display");
    command->add_option("FILE", export_.profile, "The profile")->required();
    command->add_option("-o,--output", export_.output, "The picture")->required()->type_name("OUT.{png,svg,pdf}");
    command->add_option("--kernel", export_.kernel, kernel_help)->type_name("REGEX");
    command->add_option("--block", export_.block, block_help)->type_name("SHAPE");
    command->add_option("--lines", export_.lines, "The lines to show (default: those around the worst)")
        ->type_name("SOURCE:FROM-TO");
    command->add_flag("--whole-kernel", export_.whole_kernel, "Show all of its lines and instructions");
    command
        ->add_option_function<std::string>(
            "--show",
            [this](const std::string& name) {
              export_.topic = static_cast<Topic>(std::ranges::find(topic_names, name) - topic_names.begin());
            },
            "What the bars show (default: that of the first finding)")
        ->check(CLI::IsMember(topic_names));
    command->add_option("--panes", export_.panes)->check(CLI::IsMember({"both", "source", "sass"}));
    std::vector<std::string> columns;
    for (const NumberColumn& column : all_columns()) columns.emplace_back(column.name);
    command->add_option("--columns", export_.columns, "Numbers to show beside the bars")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(columns));
    command->add_flag("--fold", export_.fold, "Fold long stretches of cold code away");
    // Not a list option, which would take [a,b] apart.
    command
        ->add_option_function<std::string>(
            "--note", [this](const std::string& note) { export_.notes.push_back(note); },
            "A numbered note, for this picture only; there may be several")
        ->trigger_on_parse()
        ->type_name("SOURCE:LINE=TEXT");
    command->add_option("--scale", export_.scale, "The size of a PNG (default: 2)")->check(CLI::Range(1, 4));
    command->add_flag("--dark", export_.dark, "Light on dark");
    add_inlining_option(*command, export_.inlining);
    CLI::Option* baseline =
        command->add_option("--baseline", export_.baseline, "Show it beside this earlier profile")->type_name("FILE");
    for (const char* other : {"--lines", "--note", "--panes", "--whole-kernel", "--inlined", "--columns", "--fold"})
      baseline->excludes(other);
    command->callback([this] { chosen_ = export_; });
  }

  void add_import() {
    CLI::App* command = app_.add_subcommand("import", "Make a profile of what Nsight Compute has measured");
    command->add_option("NCU_FILE", import_.request.file, "An .ncu-rep, or the CSV of its source page")->required();
    command->add_option("-o,--output", import_.output, "The profile (default: NCU_FILE, ending in .lanescope)")
        ->type_name("FILE");
    command->add_option("--cubin", import_.request.cubin, "The code that ran, for lines and inline chains")
        ->type_name("FILE");
    command
        ->add_option("--source-dir", import_.request.source_folder,
                     "Where to look for sources that were built elsewhere")
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR");
    command->callback([this] { chosen_ = import_; });
  }

  void add_diff() {
    CLI::App* command = app_.add_subcommand("diff", "Print what got better or worse from one profile to another");
    command->add_option("OLD", diff_.profiles[0], "The earlier profile")->required();
    command->add_option("NEW", diff_.profiles[1], "The later one")->required();
    command->add_option("--kernel", diff_.kernel, kernel_help)->type_name("REGEX");
    command->add_option("--format", diff_.format)->check(CLI::IsMember({"text", "json"}));
    command->callback([this] { chosen_ = diff_; });
  }

  void add_merge() {
    CLI::App* command = app_.add_subcommand("merge", "Sum profiles, such as those of a job's ranks");
    command->add_option("FILE", merge_.profiles, "The profiles")->required();
    command->add_option("-o,--output", merge_.output, "Their sum")->required()->type_name("FILE");
    command->callback([this] { chosen_ = merge_; });
  }

  void add_check() {
    CLI::App* command = app_.add_subcommand("check", "Fail, with status 1, on a low efficiency or a regression");
    command->add_option("FILE", check_.profile, "The profile")->required();
    command->add_option("--kernel", check_.kernel, kernel_help)->type_name("REGEX");
    command->add_option("--min-warp-efficiency", check_.min_efficiency, "The least that each kernel must have")
        ->check(percentage())
        ->type_name("PERCENT");
    CLI::Option* baseline =
        command->add_option("--baseline", check_.baseline, "A profile that no kernel may be worse than")
            ->type_name("FILE");
    command->add_option("--tolerance", check_.tolerance, "How much worse is allowed (default: 1)")
        ->check(percentage())
        ->type_name("PERCENT")
        ->needs(baseline);
    command->callback([this] {
      if (!check_.min_efficiency && check_.baseline.empty())
        throw Error("There is nothing to check. Give --min-warp-efficiency or --baseline.");
      chosen_ = check_;
    });
  }

  void add_sources() {
    CLI::App* command =
        app_.add_subcommand("sources", "List the sources that a profile holds, or save a copy without some");
    command->add_option("FILE", sources_.profile, "The profile")->required();
    CLI::Option* output = command->add_option("-o,--output", sources_.output, "The copy")->type_name("FILE");
    CLI::Option* left_out =
        command
            ->add_option_function<std::string>(
                "--leave-out", [this](const std::string& pattern) { sources_.left_out.push_back(pattern); },
                "A pattern for their paths, such as '*' or '*/secret/*'; there may be several")
            ->trigger_on_parse()
            ->type_name("PATTERN")
            ->needs(output);
    output->needs(left_out);
    command->callback([this] { chosen_ = sources_; });
  }

  void add_doctor() {
    CLI::App* command = app_.add_subcommand("doctor", "Check whether this machine can record");
    command->add_flag("--events", doctor_.events, "Report to the window")->group("");
    command->callback([this] { chosen_ = doctor_; });
  }

  CLI::App app_{"Lanescope shows where the threads of CUDA kernels sit idle.", "lanescope"};
  std::vector<std::string> own_;  // backwards, as CLI11 takes them
  Command program_;
  RecordCommand record_;
  std::string view_file_;
  fs::path view_baseline_;
  ReportCommand report_;
  ExportCommand export_;
  ImportCommand import_;
  DiffCommand diff_;
  MergeCommand merge_;
  CheckCommand check_;
  SourcesCommand sources_;
  DoctorCommand doctor_;
  AnyCommand chosen_;
};

}  // namespace

int run_command_line(int argc, char** argv, const std::function<int(const AnyCommand&)>& run) {
  try {
    const std::variant<AnyCommand, int> parsed = Parser(argc, argv).parse();
    const int* status = std::get_if<int>(&parsed);
    return status != nullptr ? *status : run(std::get<AnyCommand>(parsed));
  } catch (const std::bad_alloc&) {
    print_message("There is not enough memory. Choose fewer kernels with --kernel, or use a larger machine.");
    return exit_bad_input;
  } catch (const std::exception& error) {
    print_message(error.what());
    return exit_bad_input;
  }
}

void print_message(std::string_view text) {
  std::fputs(fmt::format("lanescope: {}\n", printable(text)).c_str(), stderr);
}

}  // namespace lanescope
