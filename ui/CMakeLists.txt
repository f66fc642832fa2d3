find_package(KF6SyntaxHighlighting QUIET)
if(KF6SyntaxHighlighting_FOUND)
  set(syntax_highlighting KF6::SyntaxHighlighting)
else()
  # What scripts/run builds for Qt 6 where no package exists. It keeps the name of the Qt 5 build.
  find_package(Qt6 REQUIRED COMPONENTS Network)
  find_package(KF5SyntaxHighlighting REQUIRED)
  set(syntax_highlighting KF5::SyntaxHighlighting)
  get_target_property(its_libraries KF5::SyntaxHighlighting INTERFACE_LINK_LIBRARIES)
  if(NOT "Qt6::Gui" IN_LIST its_libraries)
    message(FATAL_ERROR "KSyntaxHighlighting is built for Qt 5. Delete build/ and run scripts/run, which builds it for Qt 6.")
  endif()
endif()

add_library(lanescope-ui STATIC)
compile_in_batches(lanescope-ui)
add_folder(lanescope-ui ui/basics
  SOURCES banner.cpp theme.cpp)
add_folder(lanescope-ui ui/scene USES ui/basics core/compare core/import
  SOURCES folds.cpp highlighter.cpp jump_arrows.cpp kernel_scene.cpp listing.cpp navigation.cpp open_profile.cpp
          sass_listing.cpp source_listing.cpp)
add_folder(lanescope-ui ui/painting USES ui/scene
  SOURCES activity_painter.cpp bars.cpp gutters.cpp launch_painter.cpp listing_painter.cpp notes_painter.cpp
          what_if_chart.cpp)
add_folder(lanescope-ui ui/export USES ui/painting
  SOURCES drawing.cpp export_dialog.cpp framing.cpp picture.cpp picture_files.cpp)
add_folder(lanescope-ui ui/widgets USES ui/export
  SOURCES activity_view.cpp bar_list.cpp file_tabs.cpp find_bar.cpp heat_scroll_bar.cpp kernel_view.cpp
          launch_view.cpp list_entries.cpp listing_view.cpp profile_page.cpp start_page.cpp)
add_folder(lanescope-ui ui/notes USES ui/widgets
  SOURCES note_actions.cpp notebook.cpp)
add_folder(lanescope-ui ui/comparing USES ui/widgets
  SOURCES comparison_page.cpp comparison_picture.cpp comparison_scene.cpp paired_listing.cpp summary_painter.cpp)
add_folder(lanescope-ui ui/recording USES ui/basics core/record
  SOURCES pseudo_terminal.cpp record_dialog.cpp recording_page.cpp selection_fields.cpp subcommand.cpp)
add_folder(lanescope-ui ui/window USES ui/comparing ui/notes ui/recording core/report
  SOURCES editor.cpp main_comparing.cpp main_menus.cpp main_recording.cpp main_window.cpp preferences.cpp
          sources_dialog.cpp)

set_target_properties(lanescope-ui PROPERTIES AUTOMOC ON)
target_compile_definitions(lanescope-ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(lanescope-ui PUBLIC lanescope-core Qt6::Widgets PRIVATE Qt6::Concurrent Qt6::Svg ${syntax_highlighting})

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(lanescope-ui resources PREFIX /lanescope BASE ${resources} FILES
  ${resources}/desktop/org.lanescope.Lanescope.svg
  ${resources}/examples/blur.lanescope
  ${resources}/examples/mandelbrot.lanescope
  ${resources}/examples/polynomial.lanescope
  ${resources}/examples/reduction.lanescope
  ${resources}/examples/spmv.lanescope
  ${resources}/examples/transpose.lanescope
  ${resources}/syntax/cuda.xml
  ${resources}/syntax/sass.xml)
