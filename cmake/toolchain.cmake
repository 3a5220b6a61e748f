# How everything is compiled and linked: language level, warnings, sanitizers and build speed.

option(QUOIN_TESTS "Build the unit tests" ON)
option(QUOIN_JOINED "Compile several files of a folder as one unit" ON)
option(QUOIN_BENCH "Build the benchmark drivers" OFF)
option(QUOIN_FUZZ "Instrument for libFuzzer and link the fuzzers (needs Clang)" OFF)
set(QUOIN_SANITIZERS "" CACHE STRING "The value for -fsanitize=, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The static libraries end up inside libmqm, which must export the MQI's symbols and no others.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # Misfires inside std::string: GCC bug 105329.
endif()

if(QUOIN_SANITIZERS)
    add_compile_options(
        -fsanitize=${QUOIN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${QUOIN_SANITIZERS})
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    # Instrumentation confuses GCC's flow analysis. The release build still makes these checks.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        add_compile_options(
            -Wno-maybe-uninitialized -Wno-array-bounds -Wno-free-nonheap-object -Wno-tsan)
    endif()
endif()
if(QUOIN_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# With paths made relative to the checkout, several checkouts share one cache.
find_program(QUOIN_CCACHE ccache)
if(QUOIN_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        "${CMAKE_CURRENT_LIST_DIR}/compile-cached.sh" "${PROJECT_SOURCE_DIR}")
    set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

find_program(QUOIN_MOLD mold)
if(QUOIN_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)
