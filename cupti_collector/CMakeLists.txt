# The record definitions: all that the collector and core share.
add_library(lanescope-spool INTERFACE)
target_include_directories(lanescope-spool INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanescope-spool INTERFACE nlohmann_json::nlohmann_json)

# The decisions. They need no CUDA, so they are tested on any machine.
add_library(lanescope-measuring STATIC measuring/measurer.cpp measuring/tally.cpp measuring/window.cpp)
target_link_libraries(lanescope-measuring PUBLIC lanescope-spool)
set_target_properties(lanescope-measuring PROPERTIES CXX_VISIBILITY_PRESET hidden)

# Only headers are taken from the toolkit: the driver and CUPTI are loaded at run time.
find_package(CUDAToolkit 12.4 QUIET)
if(CUDAToolkit_FOUND)
  find_path(CUPTI_INCLUDE_DIR cupti_sass_metrics.h
            HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
endif()
if(NOT CUPTI_INCLUDE_DIR)
  message(NOTICE "lanescope: no CUDA toolkit 12.4 or later with CUPTI was found, so this build views profiles but cannot "
                 "record. To record, install the toolkit, put its nvcc on PATH, and build again.")
  return()
endif()

add_library(lanescope-collector MODULE
  injection/collector.cpp
  injection/context.cpp
  injection/device.cpp
  injection/graphs.cpp
  injection/hooks.cpp
  injection/imports.cpp
  injection/modules.cpp
  injection/occupancy.cpp
  injection/sass_metrics.cpp
  injection/spool_writer.cpp
  injection/streams.cpp)
target_include_directories(lanescope-collector SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_INCLUDE_DIR})
target_link_libraries(lanescope-collector PRIVATE lanescope-measuring Threads::Threads ${CMAKE_DL_LIBS})
# The program may bring an older C++ library of its own (conda does), so ours is private.
target_link_options(lanescope-collector PRIVATE -static-libstdc++
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/injection/exports.map)
add_dependencies(lanescope-product lanescope-collector)
