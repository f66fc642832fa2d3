cmake_minimum_required(VERSION 4.4)
project(Lanescope VERSION 0.1.0 LANGUAGES CXX)

option(LANESCOPE_GUI "Build the window, which needs Qt 6" ON)
option(LANESCOPE_TESTS "Build the tests and benchmarks" OFF)
option(LANESCOPE_FUZZ "Build the fuzzers, which needs Clang" OFF)
option(LANESCOPE_OWN_LIBSTDCXX "Link the C++ library statically, so that the result runs where GCC 16 is not installed" ON)

# GPU nodes have GCC 13, and build the parts without Qt. Clang is for the fuzzers.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND (LANESCOPE_GUI OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13))
  message(FATAL_ERROR "Lanescope needs GCC 16, or GCC 13 with -DLANESCOPE_GUI=OFF, but ${CMAKE_CXX_COMPILER} is GCC "
                      "${CMAKE_CXX_COMPILER_VERSION}. docs/building.md says how to get it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# The programs find each other and the collector by this layout.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_compile_definitions(LANESCOPE_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)
if(LANESCOPE_OWN_LIBSTDCXX)
  # Our copy stays hidden, so Qt, and the program that the collector is loaded into, keep using the one that they bring.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL)
  # The same for the arithmetic that it takes from libgcc. The unwinder must stay the system's shared one.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
endif()

include(scripts/cmake/folders.cmake)
if(CMAKE_UNITY_BUILD)
  include(scripts/cmake/shared_format.cmake)
endif()
find_package(Threads REQUIRED)

# Everything that a user needs, without the tests.
add_custom_target(lanescope-product)

add_subdirectory(core)
add_subdirectory(cupti_collector)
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
