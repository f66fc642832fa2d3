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

if(NOT DEFINED CMAKE_AUTOMOC)  # the presets `lint` and `separate` link nothing
  set(CMAKE_AUTOMOC ON)
endif()
add_folder(ui/basics USES core/diagnosis LIBRARIES Qt6::Concurrent Qt6::Widgets)
target_compile_definitions(lanescope-ui-basics PUBLIC QT_NO_KEYWORDS)
add_folder(ui/scene USES core/analysis core/findings core/import core/model core/profile core/sass core/sources core/support
                         core/topics ui/basics LIBRARIES ${syntax_highlighting})
add_folder(ui/painting USES core/diagnosis core/support core/topics/launch ui/basics ui/scene)
add_folder(ui/export USES core/analysis core/support ui/basics ui/painting LIBRARIES Qt6::Svg)
add_folder(ui/widgets USES core/analysis core/findings core/model core/support ui/basics ui/painting ui/scene)
add_folder(ui/notes USES core/profile ui/basics ui/scene ui/widgets)
add_folder(ui/comparing USES core/analysis core/compare core/sources core/support ui/basics ui/export ui/painting ui/scene
                             ui/widgets)
add_folder(ui/recording USES core/model core/record core/support ui/basics)
add_folder(ui/window USES core/model core/profile core/record core/report core/sources core/support core/topics
                          ui/basics ui/comparing ui/export ui/notes ui/recording ui/scene ui/widgets)
add_library(lanescope-ui ALIAS lanescope-ui-window)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(lanescope-ui-scene resources PREFIX /lanescope BASE ${resources} FILES
  ${resources}/desktop/org.lanescope.Lanescope.svg
  ${resources}/examples/blur.lanescope
  ${resources}/examples/mandelbrot.lanescope
  ${resources}/examples/polynomial.lanescope
  ${resources}/examples/reduction.lanescope
  ${resources}/examples/spmv.lanescope
  ${resources}/examples/transpose.lanescope
  ${resources}/icons/again.svg
  ${resources}/icons/compare.svg
  ${resources}/icons/export.svg
  ${resources}/icons/open.svg
  ${resources}/icons/record.svg
  ${resources}/syntax/cuda.xml
  ${resources}/syntax/sass.xml)
