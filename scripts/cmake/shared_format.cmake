# Compiles std::format once for all targets that are declared after this. shared_format.hpp has the reason.
set(header ${CMAKE_CURRENT_LIST_DIR}/shared_format.hpp)
file(CONFIGURE OUTPUT shared_format.cpp CONTENT "#define LANESCOPE_COMPILES_FORMAT\n#include \"${header}\"\n")
add_library(shared-format STATIC ${PROJECT_BINARY_DIR}/shared_format.cpp)
set_target_properties(shared-format PROPERTIES UNITY_BUILD OFF)
target_compile_options(shared-format INTERFACE "SHELL:-include \"${header}\"")
link_libraries(shared-format)
