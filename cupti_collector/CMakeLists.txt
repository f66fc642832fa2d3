# What goes through the spool. core reads it too.
add_library(lanescope-spool INTERFACE)
target_include_directories(lanescope-spool INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanescope-spool INTERFACE nlohmann_json::nlohmann_json)

# The parts that need no CUDA, so that they are tested on any machine.
add_library(lanescope-measuring STATIC)
add_folder(lanescope-measuring cupti_collector/spool USES common
  SOURCES spool_writer.cpp)
add_folder(lanescope-measuring cupti_collector/cubins USES cupti_collector/spool
  SOURCES call_graph.cpp cubin_scan.cpp polling.cpp)
add_folder(lanescope-measuring cupti_collector/measuring USES cupti_collector/cubins
  SOURCES chooser.cpp counter_run.cpp measurer.cpp patcher.cpp sampler.cpp tally.cpp waiter.cpp window.cpp)
target_link_libraries(lanescope-measuring PUBLIC lanescope-common lanescope-spool)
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

add_library(lanescope-occupancy STATIC injection/occupancy.cpp)
target_include_directories(lanescope-occupancy SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(lanescope-occupancy PUBLIC lanescope-spool)

add_library(lanescope-collector MODULE)
add_folder(lanescope-collector cupti_collector/injection USES cupti_collector/measuring
  SOURCES collector.cpp context.cpp device.cpp entry.cpp graphs.cpp hooks.cpp imports.cpp modules.cpp nvtx.cpp
          range_profiler.cpp sass_metrics.cpp stopwatch.cpp streams.cpp)
target_include_directories(lanescope-collector SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(lanescope-collector PRIVATE lanescope-measuring lanescope-occupancy Threads::Threads ${CMAKE_DL_LIBS})
# The program may bring an older C++ library of its own (conda does), so ours is private.
target_link_options(lanescope-collector PRIVATE -static-libstdc++ LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/injection/exports.map)
add_dependencies(lanescope-product lanescope-collector)
