# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX [-DLIBRARY=mqic] && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(QuoinExamples LANGUAGES C)

find_package(Quoin 0.1 REQUIRED)
set(LIBRARY mqm CACHE STRING "mqm, mqm_r, mqic or mqic_r")

add_library(common STATIC common.c)
target_link_libraries(common PUBLIC Quoin::${LIBRARY})

foreach(program put get browse request respond)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE common)
endforeach()
