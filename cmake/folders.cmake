# add_folder(TARGET FOLDER [USES FOLDER...] [SOURCES FILE...])
#
# Adds a folder to a target. Its files may include only its own headers and those of the folders
# that it uses, directly or not. These have to be declared first, so dependencies can run only one way.
function(add_folder target folder)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "USES;SOURCES")
  set(place ${PROJECT_SOURCE_DIR}/${folder})

  set(allowed ${folder})
  foreach(used IN LISTS given_USES)
    get_property(theirs GLOBAL PROPERTY "uses ${used}")
    if(NOT theirs)
      message(FATAL_ERROR "${folder} uses ${used}, which is not declared before it.")
    endif()
    list(APPEND allowed ${theirs})
  endforeach()
  set_property(GLOBAL PROPERTY "uses ${folder}" ${allowed})

  file(GLOB files ${place}/*.cpp ${place}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"(.*)/.*" "\\1")
    list(REMOVE_ITEM includes ${allowed})
    if(includes)
      message(FATAL_ERROR "${file} includes from ${includes}, which ${folder} may not use.")
    endif()
  endforeach()

  list(TRANSFORM given_SOURCES PREPEND ${place}/)
  target_sources(${target} PRIVATE ${given_SOURCES})
endfunction()

# Most of a file's compile time goes to the libraries' headers, so a large target reads them once for eight files.
function(compile_in_batches target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
  endif()
endfunction()
