# The decisions. They need no CUDA, so they are tested on any machine.
add_folder(cupti_collector/launches USES core/machine_code core/model)
add_folder(cupti_collector/rewriting USES core/machine_code cupti_collector/launches)
add_folder(cupti_collector/choosing USES core/model core/spool cupti_collector/launches)
add_folder(cupti_collector/saving USES core/json core/model core/spool cupti_collector/launches)
add_folder(cupti_collector/sources USES core/model cupti_collector/launches)
add_folder(cupti_collector/sources/block_counters USES core/machine_code core/model cupti_collector/launches
           cupti_collector/rewriting cupti_collector/saving cupti_collector/sources)
add_folder(cupti_collector/sources/hardware_counters USES cupti_collector/launches cupti_collector/saving cupti_collector/sources)
add_folder(cupti_collector/sources/sass_metrics USES core/model cupti_collector/launches cupti_collector/saving cupti_collector/sources)
add_folder(cupti_collector/measuring USES cupti_collector/choosing cupti_collector/launches cupti_collector/saving
           cupti_collector/sources)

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

add_library(cuda-headers INTERFACE)
target_include_directories(cuda-headers SYSTEM INTERFACE ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})

add_folder(cupti_collector/driver USES core/machine_code core/model core/spool cupti_collector/choosing cupti_collector/launches
           cupti_collector/measuring cupti_collector/rewriting cupti_collector/saving cupti_collector/sources/block_counters
           cupti_collector/sources/hardware_counters cupti_collector/sources/sass_metrics
           LIBRARIES cuda-headers ${CMAKE_DL_LIBS})
add_folder(cupti_collector/hooks USES cupti_collector/choosing cupti_collector/driver cupti_collector/measuring
           cupti_collector/sources cupti_collector/sources/block_counters cupti_collector/sources/sass_metrics
           LIBRARIES Threads::Threads)

# The version script keeps all but the entry points from the program, which may have functions of the same names.
add_library(lanescope-collector MODULE entry_points.cpp)
target_link_libraries(lanescope-collector PRIVATE lanescope-cupti_collector-hooks)
target_link_options(lanescope-collector PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(lanescope-product lanescope-collector)
