cmake_minimum_required(VERSION 3.25)
project(Lanescope VERSION 0.1.0 LANGUAGES CXX)

option(LANESCOPE_GUI "Build the window, which needs Qt 6" ON)
option(LANESCOPE_TESTS "Build the tests and benchmarks" OFF)
option(LANESCOPE_FUZZ "Build the fuzzers, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The programs find each other and the collector by this layout.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

include(cmake/folders.cmake)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Everything that a user needs, without the tests.
add_custom_target(lanescope-product)

add_subdirectory(common)
add_subdirectory(cupti_collector)
add_subdirectory(core)
if(LANESCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Concurrent Svg Widgets)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)

if(LANESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LANESCOPE_TESTS OR LANESCOPE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
