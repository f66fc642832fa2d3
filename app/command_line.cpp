#include "app/command_line.hpp"

#include <format>

#include "app/options.hpp"
#include "core/support/text.hpp"

namespace lanescope {
namespace {

constexpr const char* examples = R"(Examples:
  lanescope record -- ./spmv matrix.mtx     record a program that was built with -lineinfo
  lanescope view spmv.lanescope             look at the result
  lanescope export spmv.lanescope -o spmv.png --lines spmv.cu:10-30)";

// What follows -- belongs to the user's program, and CLI11 would reinterpret some of it, such as [a,b].
class Parser {
 public:
  Parser(int argc, char** argv) {
    const auto end = argv + argc;
    const auto separator = std::find(argv, end, std::string_view("--"));
    own_.assign(std::reverse_iterator(separator), std::reverse_iterator(argv + 1));
    program_.assign(std::min(separator + 1, end), end);
    chosen_ = ViewCommand{.program = program_};  // without a command, the window opens

    app_.set_version_flag("--version", "Lanescope " LANESCOPE_VERSION);
    app_.require_subcommand(0, 1);
    add<RecordCommand>("record", "Run a program and save its profile: record [OPTIONS] -- PROGRAM [ARGS]");
    add<ViewCommand>("view", "Open the window: view [FILE | -- PROGRAM [ARGS]]");
    add<ReportCommand>("report", "Print a profile's findings and counts");
    add<ExportCommand>("export", "Save a picture of source and SASS; needs no display");
    add<ImportCommand>("import", "Make a profile of what Nsight Compute has measured");
    add<DiffCommand>("diff", "Print what got better or worse from one profile to another");
    add<MergeCommand>("merge", "Sum profiles, such as those of a job's ranks");
    add<CheckCommand>("check", "Fail, with status 1, on a low efficiency or a regression");
    add<SourcesCommand>("sources", "List the sources that a profile holds, or save a copy without some");
    add<DoctorCommand>("doctor", "Check whether this machine can record");
    add<TrialCommand>("trial", "Check whether counting by basic block works on this machine's GPUs");
    add<ServeCommand>("serve", "The other end of record --host");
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
  template <typename Chosen>
  void add(const char* name, const char* help) {
    CLI::App* parser = app_.add_subcommand(name, help);
    const auto command = std::make_shared<Chosen>();
    add_options(*parser, *command);
    parser->callback([=, this] {
      if constexpr (requires { complete(*command, *parser); }) complete(*command, *parser);
      chosen_ = *command;
    });
  }

  void complete(RecordCommand& command, const CLI::App& parser) const {
    const Command extras = parser.remaining();
    if (!extras.empty() && extras[0].starts_with('-')) throw CLI::ExtrasError(extras);
    if (!extras.empty() || program_.empty()) {
      throw Error("Name the program after two dashes: lanescope record -- {}",
                  extras.empty() ? "PROGRAM [ARGS]" : shell_words(extras));
    }
    command.request.command = program_;
  }

  void complete(ViewCommand& command, const CLI::App& /*parser*/) const {
    if (!command.file.empty() && !program_.empty())
      throw Error("Name either a file or, after --, a program; not both.");
    command.program = program_;
  }

  static void complete(const CheckCommand& command, const CLI::App& /*parser*/) {
    if (!command.min_efficiency && command.baseline.empty())
      throw Error("There is nothing to check. Give --min-warp-efficiency or --baseline.");
  }

  CLI::App app_{"Lanescope shows where the threads of CUDA kernels sit idle.", "lanescope"};
  std::vector<std::string> own_;  // backwards, as CLI11 takes them
  Command program_;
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
  std::fputs(std::format("lanescope: {}\n", printable(text)).c_str(), stderr);
}

}  // namespace lanescope
