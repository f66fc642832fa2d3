find_package(GTest REQUIRED CONFIG)
find_package(benchmark REQUIRED)
include(GoogleTest)

add_library(fake-driver SHARED support/fake_driver.cpp)
set_target_properties(fake-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-driver)

add_library(test-support STATIC support/random_kernels.cpp support/same_counts.cpp support/recordings.cpp support/ssh_server.cpp support/workspace.cpp)
target_compile_definitions(test-support PRIVATE LANESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC lanescope-core GTest::gmock)
add_dependencies(test-support fake-driver lanescope-product)

add_library(warp-simulator STATIC collector/warp_emulator.cpp core/warp_simulator.cpp)
target_link_libraries(warp-simulator PUBLIC lanescope-core)
target_compile_options(warp-simulator PRIVATE -O2)  # under the sanitizers too: it steps through millions of instructions

# Suites whose names start with Gpu need one, carry the label `gpu`, and skip without it.
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test-support)
  target_compile_options(${name} PRIVATE -O0)  # halves the time of the build
  gtest_discover_tests(${name} TEST_FILTER "-Gpu*" DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 120)
  gtest_discover_tests(${name} TEST_FILTER "Gpu*" DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300 LABELS gpu RESOURCE_LOCK gpu)
endfunction()

set(LANESCOPE_TEST_FILES . CACHE STRING "A regular expression for the files of lanescope-tests that are built")
set(test_files
  app/check_test.cpp
  app/import_test.cpp
  app/install_test.cpp
  app/ranks_test.cpp
  app/record_test.cpp
  app/remote_test.cpp
  app/untrusted_test.cpp
  app/usage_test.cpp
  collector/access_costs_test.cpp
  collector/estimate_test.cpp
  collector/measurer_test.cpp
  collector/probes_test.cpp
  collector/rewriting_test.cpp
  collector/sampling_test.cpp
  collector/timing_test.cpp
  core/analysis_test.cpp
  core/binary_test.cpp
  core/causes_test.cpp
  core/compare_test.cpp
  core/cubin_scan_test.cpp
  core/distribution_test.cpp
  core/forms_test.cpp
  core/launch_test.cpp
  core/memory_test.cpp
  core/profile_test.cpp
  core/record_test.cpp
  core/report_test.cpp
  core/sass_flow_test.cpp
  core/support_test.cpp
  core/time_test.cpp
  gpu/cases_test.cpp
  gpu/counters_test.cpp
  gpu/engines_test.cpp
  gpu/launching_test.cpp
  gpu/python_test.cpp
  gpu/recording_test.cpp
  gpu/time_test.cpp)
list(FILTER test_files INCLUDE REGEX ${LANESCOPE_TEST_FILES})
add_test_program(lanescope-tests ${test_files})
folder_targets(deciding cupti_collector/measuring cupti_collector/sources/block_counters
               cupti_collector/sources/hardware_counters
               cupti_collector/sources/sass_metrics)
target_link_libraries(lanescope-tests PRIVATE ${deciding} warp-simulator GTest::gmock_main)
target_compile_definitions(lanescope-tests PRIVATE LANESCOPE_OWN_LIBSTDCXX=$<BOOL:${LANESCOPE_OWN_LIBSTDCXX}>)
if(TARGET lanescope-collector)
  target_sources(lanescope-tests PRIVATE collector/device_support_test.cpp collector/injection_test.cpp collector/occupancy_test.cpp)
  add_subdirectory(stand_in)
  add_executable(copy-runner gpu/copy_runner.cpp)
  target_link_libraries(copy-runner PRIVATE ${deciding} lanescope-core-support cuda-headers ${CMAKE_DL_LIBS})
  add_dependencies(lanescope-tests copy-runner stand-in-program)
  target_link_libraries(lanescope-tests PRIVATE lanescope-cupti_collector-driver)
endif()

if(LANESCOPE_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_test_program(lanescope-window-tests
    ui/comparing_test.cpp
    ui/export_test.cpp
    ui/navigating_test.cpp
    ui/notes_test.cpp
    ui/recording_test.cpp
    ui/theme_test.cpp
    ui/viewing_test.cpp
    ui/window_driver.cpp)
  target_link_libraries(lanescope-window-tests PRIVATE lanescope-ui Qt6::Test)

  add_executable(lanescope-bench bench/causes_bench.cpp bench/synthetic_profile.cpp bench/window_bench.cpp)
  target_link_libraries(lanescope-bench PRIVATE lanescope-ui warp-simulator Qt6::Test benchmark::benchmark)
endif()
