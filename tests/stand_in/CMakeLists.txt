add_library(stand-in-driver SHARED cupti.cpp cupti_sampling.cpp driver_graphs.cpp driver_memory.cpp driver_queries.cpp
            driver_work.cpp)
target_link_libraries(stand-in-driver PUBLIC cuda-headers PRIVATE lanescope-core-model ${CMAKE_DL_LIBS})
set_target_properties(stand-in-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in)

add_executable(stand-in-program program.cpp)
target_link_libraries(stand-in-program PRIVATE stand-in-driver Threads::Threads)
