# The calls from which each folder's CMakeLists.txt is made. Sources are globbed, so that a new
# file or folder needs no edit elsewhere.

# Adds every folder below the current one that has a CMakeLists.txt.
function(quoin_add_folders)
    file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# quoin_join(LIST)
# Replaces the files in LIST by a few units that each include several. Most of a file's
# compile time goes on its headers and their templates, which its neighbours share. CMake's own unity
# build would write this checkout's path into the units, and so defeat ccache.
function(quoin_join list)
    if(NOT QUOIN_JOINED)
        return()
    endif()
    set(most_in_a_unit 24)
    list(LENGTH ${list} total)
    math(EXPR unit_count "(${total} + ${most_in_a_unit} - 1) / ${most_in_a_unit}")
    set(index 0)
    foreach(source IN LISTS ${list})
        math(EXPR unit "${index} * ${unit_count} / ${total}")
        math(EXPR index "${index} + 1")
        file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
        string(REGEX REPLACE "^src/" "" path "${path}")
        string(APPEND text_${unit} "#include \"${path}\"\n")
    endforeach()
    set(units)
    foreach(last RANGE ${unit})
        list(APPEND units "${CMAKE_CURRENT_BINARY_DIR}/joined_${last}.cpp")
        file(CONFIGURE OUTPUT "joined_${last}.cpp" CONTENT "${text_${last}}")
    endforeach()
    # GCC takes an included file for a header, where a type without linkage would be a fault.
    set_source_files_properties(${units} PROPERTIES
        COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
    set(${list} ${units} PARENT_SCOPE)
endfunction()

# quoin_link_before_tests(LIBRARY)
# Of the copies of a template, mold keeps the first. So a test program names LIBRARY before its own
# objects too, or the product would run on the test's unoptimised containers, at half its speed.
function(quoin_link_before_tests library)
    target_link_options(${library} INTERFACE
        "$<$<BOOL:$<TARGET_PROPERTY:QUOIN_TEST_PROGRAM>>:$<TARGET_FILE:${library}>>")
endfunction()

# quoin_library(NAME [APART] [USES folder...] [LINKS target...])
# Makes the static library quoin_NAME from the current folder. USES names other folders of src/,
# or `spec`; LINKS names third-party targets. APART compiles each file alone, for a library of which
# libmqm must take only the files that it needs.
function(quoin_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "APART" "" "USES;LINKS")
    list(TRANSFORM arg_USES PREPEND quoin_)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
    if(sources)
        if(NOT arg_APART)
            quoin_join(sources)
        endif()
        add_library(quoin_${name} STATIC ${sources})
        quoin_link_before_tests(quoin_${name})
        set(scope PUBLIC)
    else()
        add_library(quoin_${name} INTERFACE)
        set(scope INTERFACE)
    endif()
    target_include_directories(quoin_${name} ${scope} "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(quoin_${name} ${scope} ${arg_USES} ${arg_LINKS})
endfunction()

# quoin_tests(NAME [OPTIMISED] [APART file...] [USES folder...] [LINKS target...])
# Makes the GoogleTest program NAME_tests from the current folder, and registers it with CTest.
# Test code takes far longer to optimise than to run, so only OPTIMISED tests are. APART names the
# files that are not joined with the others.
function(quoin_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED" "" "APART;USES;LINKS")
    list(TRANSFORM arg_USES PREPEND quoin_)
    list(TRANSFORM arg_APART PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
    list(REMOVE_ITEM sources ${arg_APART})
    quoin_join(sources)
    add_executable(${name}_tests ${sources} ${arg_APART})
    set_target_properties(${name}_tests PROPERTIES QUOIN_TEST_PROGRAM ON)
    if(NOT arg_OPTIMISED)
        target_compile_options(${name}_tests PRIVATE -O0)
    endif()
    if(QUOIN_FUZZ)
        # No fuzzer reads the coverage of a test.
        target_compile_options(${name}_tests PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()
    target_link_libraries(${name}_tests PRIVATE
        ${arg_USES} ${arg_LINKS} GTest::gmock GTest::gtest_main rapidcheck Threads::Threads)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    add_dependencies(unit_tests ${name}_tests)
endfunction()

# Makes NAME_fuzzer from NAME_fuzzer.cpp, whose line `// uses: wire channel` names its libraries.
# Other presets know it only as an object file, which gives clang-tidy its compile command.
function(quoin_fuzzer source)
    cmake_path(GET source STEM name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(STRINGS "${source}" line REGEX "^// uses:" LIMIT_COUNT 1)
    if(NOT line)
        message(FATAL_ERROR "${source} needs a first line such as `// uses: wire`")
    endif()
    string(REPLACE "// uses:" "" line "${line}")
    separate_arguments(uses UNIX_COMMAND "${line}")
    list(TRANSFORM uses PREPEND quoin_)
    if(QUOIN_FUZZ)
        add_executable(${name} "${source}")
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
    endif()
    target_link_libraries(${name} PRIVATE ${uses})
    add_dependencies(fuzzers ${name})
endfunction()
