# The MQI library. `quoin_client` is its static form, for the `quoin` program and the tests.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
list(FILTER sources EXCLUDE REGEX "/bindings/[^/]+$|/client/registry.cpp$")
quoin_join(sources)
add_library(quoin_client_objects OBJECT ${sources} registry.cpp)
target_link_libraries(quoin_client_objects PUBLIC
    quoin_wire quoin_installation quoin_passage quoin_tls Threads::Threads
    PRIVATE absl::function_ref nlohmann_json::nlohmann_json)
target_include_directories(quoin_client_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")

# A callback is registered as a bare pointer, and applications declare its parameters with whatever
# pointer types suit them.
if(QUOIN_SANITIZERS AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set_source_files_properties(registry.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=function)
endif()

# The libraries differ only in whether they can connect locally.
foreach(binding IN ITEMS either client_only)
    add_library(quoin_client_${binding} OBJECT bindings/${binding}.cpp)
endforeach()

add_library(quoin_client STATIC $<TARGET_OBJECTS:quoin_client_either>)
target_link_libraries(quoin_client PUBLIC quoin_client_objects)
target_include_directories(quoin_client PUBLIC "${PROJECT_SOURCE_DIR}/src")

# All four are thread-safe: the `_r` names exist because programs are linked against them.
function(quoin_mqi_library name binding)
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    add_library(${name} SHARED $<TARGET_OBJECTS:quoin_client_${binding}>)
    target_link_libraries(${name} PRIVATE quoin_client_objects)
    target_include_directories(${name} SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/spec/inc")
    # It is never unloaded, because it runs code when a thread ends and when the process forks.
    target_link_options(${name} PRIVATE
        "LINKER:--version-script=${exports}" "LINKER:--gc-sections" "LINKER:-z,nodelete")
    set_target_properties(${name} PROPERTIES
        INSTALL_RPATH "" SKIP_BUILD_RPATH ON LINK_DEPENDS "${exports}")
    install(TARGETS ${name})
endfunction()
quoin_mqi_library(mqm either)
quoin_mqi_library(mqm_r either)
quoin_mqi_library(mqic client_only)
quoin_mqi_library(mqic_r client_only)
