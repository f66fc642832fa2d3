// The program with Qt in it: the window, and exports.
#include <QApplication>
#include <QLoggingCategory>
#include <format>

#include "app/command_line.hpp"
#include "core/analysis/kernel_filter.hpp"
#include "ui/comparing/comparison_framing.hpp"
#include "ui/export/framing.hpp"
#include "ui/export/picture_files.hpp"
#include "ui/window/main_window.hpp"

namespace lanescope {
namespace {

// Qt gets only the program's name, as it would take options such as -style from the user's command.
int only_the_name = 1;

constexpr const char* without_display =
    "Copy the profile to a desktop, or use 'lanescope report' or 'lanescope export'.";

// Qt would abort if it cannot reach the display, as after `ssh -X` has ended.
void while_starting(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type != QtFatalMsg) return print_message(message.toStdString());
  print_message(std::format("The display cannot be opened; the lines above say why. {}", without_display));
  std::_Exit(exit_bad_input);
}

int run(const ViewCommand& command, char** argv) {
  const auto is_set = [](const char* variable) { return !qEnvironmentVariableIsEmpty(variable); };
  if (std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, is_set))
    throw Error("There is no display. {}", without_display);
  qInstallMessageHandler(while_starting);
  const QApplication application(only_the_name, argv);
  qInstallMessageHandler(nullptr);
  QGuiApplication::setDesktopFileName("org.lanescope.Lanescope");
  ui::MainWindow window;
  window.show();
  if (!command.program.empty()) {
    window.record(command.program);
  } else if (!command.baseline.empty()) {
    window.open_beside(command.file, command.baseline);
  } else if (!command.file.empty()) {
    window.open(command.file);
  }
  return QApplication::exec();
}

int run(const ExportCommand& command, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");                          // a desktop's theme would look for the display
  QLoggingCategory::setFilterRules("default.warning=false");  // Qt would complain that there is no desktop session
  const QGuiApplication application(only_the_name, argv);
  const auto open = [&](const fs::path& path, const std::string& kernel) {
    return std::make_shared<const ui::OpenProfile>(with_only_block(load_or_import(path), command.block), PathMappings(),
                                                   kernel);
  };
  const auto opened = open(command.profile, command.kernel);
  const Topic* topic = command.topic.empty() ? nullptr : &topic_named(command.topic);
  const ui::Theme theme = command.dark ? ui::Theme::night() : ui::Theme::light();
  const ui::Surroundings around{.header = !std::ranges::contains(command.left_out, "header"),
                                .panel = !std::ranges::contains(command.left_out, "panel")};
  const ui::FrameRequest request{command.lines,
                                 command.notes,
                                 command.inlining.value_or(Inlining::own),
                                 topic,
                                 {columns_named(command.columns), command.fold, command.live_registers},
                                 command.whole_kernel};
  if (!command.baseline.empty()) {
    const auto old = open(command.baseline, command.old_kernel.empty() ? command.kernel : command.old_kernel);
    std::optional<Both<std::size_t>> two;
    if (!command.old_kernel.empty()) two = {only_kernel_of(old->survey), only_kernel_of(opened->survey)};
    const auto [scene, frame] =
        ui::frame_comparison(std::make_shared<const ui::OpenComparison>(old, opened, two), request);
    ui::save_drawings({ui::before_and_after(*scene, theme, frame, around.header)}, command.scale, command.output);
    return 0;
  }
  const auto [scene, frame] = ui::frame_scene(opened, request);
  const ui::PaneChoice& panes = *std::ranges::find(ui::pane_choices, command.panes, &ui::PaneChoice::name);
  ui::save_picture(*scene, ui::with_only(*scene, frame, panes), theme, command.scale, command.output, around);
  return 0;
}

}  // namespace
}  // namespace lanescope

int main(int argc, char** argv) {
  using namespace lanescope;
  return run_command_line(argc, argv, [&](const AnyCommand& any) {
    if (const auto* command = std::get_if<ViewCommand>(&any)) return run(*command, argv);
    if (const auto* command = std::get_if<ExportCommand>(&any)) return run(*command, argv);
    throw Error("This program only views and exports. Use 'lanescope' for the other commands.");
  });
}
