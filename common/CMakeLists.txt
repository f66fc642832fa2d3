# What both the collector and core need. It goes into the user's process, so it links no library.
add_library(lanescope-common STATIC)
add_folder(lanescope-common common
  SOURCES kernel_pattern.cpp line_programs.cpp ranks.cpp symbol_names.cpp)
target_include_directories(lanescope-common PUBLIC ${PROJECT_SOURCE_DIR})
