find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xxhash REQUIRED libxxhash>=0.8)  # only its header is used
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)  # it has only headers
find_library(EDLIB_LIBRARY NAMES libedlib.a edlib REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)

# All of core that the collector uses. None of what it takes from here needs a shared library.
add_folder(core/json LIBRARIES nlohmann_json::nlohmann_json simdjson::simdjson)
add_folder(core/model LIBRARIES ${IBERTY_LIBRARY})
add_folder(core/spool USES core/model)
add_folder(core/machine_code USES core/model)

add_folder(core/support USES core/json LIBRARIES Threads::Threads)
add_folder(core/sass USES core/model core/support)
add_folder(core/sources USES core/model core/support)
add_folder(core/profile USES core/json core/model core/support LIBRARIES PkgConfig::libzip)

# The three ways to a profile.
add_folder(core/record USES core/json core/machine_code core/model core/profile core/sass core/sources core/spool core/support
           LIBRARIES ${CMAKE_DL_LIBS})
add_folder(core/import USES core/machine_code core/model core/profile core/sass core/sources core/support)
target_include_directories(lanescope-core-import SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
add_folder(core/merge USES core/model core/profile core/support)
add_folder(core/remote USES core/json core/profile core/record core/support)

# What is made of a profile.
add_folder(core/analysis USES core/model core/sass core/sources core/support)
add_folder(core/diagnosis USES core/analysis core/json core/sass core/support)
file(GLOB topics CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} topics/*/CMakeLists.txt)
list(TRANSFORM topics REPLACE "/CMakeLists.txt" "")
foreach(topic IN LISTS topics)
  add_subdirectory(${PROJECT_SOURCE_DIR}/${topic})
endforeach()
add_folder(core/topics USES core/diagnosis ${topics})
add_folder(core/findings USES core/analysis core/diagnosis core/support core/topics)
add_folder(core/compare USES core/analysis core/diagnosis core/findings core/model core/sources core/support core/topics
           LIBRARIES ${EDLIB_LIBRARY})
add_folder(core/report USES core/analysis core/compare core/diagnosis core/findings core/model core/sass core/sources
           core/support)

add_library(lanescope-core INTERFACE)
folder_targets(outermost core/import core/merge core/remote core/report)
target_link_libraries(lanescope-core INTERFACE ${outermost})
