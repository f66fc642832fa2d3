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

add_library(lanescope-ui STATIC
  comparing/comparison_page.cpp
  comparing/comparison_picture.cpp
  comparing/comparison_scene.cpp
  comparing/paired_listing.cpp
  comparing/summary_painter.cpp
  editor.cpp
  export/drawing.cpp
  export/export_dialog.cpp
  export/framing.cpp
  export/picture.cpp
  export/picture_files.cpp
  main_comparing.cpp
  main_menus.cpp
  main_recording.cpp
  main_window.cpp
  notes/note_actions.cpp
  notes/notebook.cpp
  painting/activity_painter.cpp
  painting/bars.cpp
  painting/gutters.cpp
  painting/launch_painter.cpp
  painting/listing_painter.cpp
  painting/notes_painter.cpp
  painting/theme.cpp
  painting/what_if_chart.cpp
  preferences.cpp
  recording/pseudo_terminal.cpp
  recording/record_dialog.cpp
  recording/recording_page.cpp
  recording/selection_fields.cpp
  recording/subcommand.cpp
  scene/folds.cpp
  scene/highlighter.cpp
  scene/jump_arrows.cpp
  scene/kernel_scene.cpp
  scene/listing.cpp
  scene/navigation.cpp
  scene/open_profile.cpp
  scene/sass_listing.cpp
  scene/source_listing.cpp
  widgets/activity_view.cpp
  widgets/banner.cpp
  widgets/bar_list.cpp
  widgets/find_bar.cpp
  widgets/heat_scroll_bar.cpp
  widgets/kernel_view.cpp
  widgets/launch_view.cpp
  widgets/list_entries.cpp
  widgets/listing_view.cpp
  widgets/profile_page.cpp
  widgets/start_page.cpp)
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
