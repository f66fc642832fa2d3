find_package(CLI11 2.1 REQUIRED)

add_library(lanescope-command-line STATIC command_line.cpp options.cpp)
target_link_libraries(lanescope-command-line PUBLIC lanescope-core PRIVATE CLI11::CLI11)

add_executable(lanescope lanescope_main.cpp)
target_link_libraries(lanescope PRIVATE lanescope-command-line)
add_dependencies(lanescope-product lanescope)

if(LANESCOPE_GUI)
  add_executable(lanescope-gui gui_main.cpp)
  target_link_libraries(lanescope-gui PRIVATE lanescope-command-line lanescope-ui)
  add_dependencies(lanescope-product lanescope-gui)
endif()
