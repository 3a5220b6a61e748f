cmake_minimum_required(VERSION 3.25)
project(Quoin
    VERSION 0.1.0
    DESCRIPTION "An open message queue manager for MQI programs"
    LANGUAGES C CXX)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/install.cmake)

add_subdirectory(spec)
add_subdirectory(src)

if(QUOIN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(QUOIN_BENCH AND EXISTS "${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt")
    add_subdirectory(bench)
endif()
