file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
add_executable(quoin ${sources})
target_link_libraries(quoin PRIVATE
    quoin_admin
    quoin_base
    quoin_client
    quoin_server
    absl::strings
    CLI11::CLI11
    fmt::fmt)
# CLI11 runs once, and takes far longer to optimise than it could ever save.
set_source_files_properties(frame/quoin_syntax.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_definitions(quoin PRIVATE QUOIN_VERSION="${PROJECT_VERSION}")
install(TARGETS quoin)

# The program acts as whichever of IBM's control commands it was called by.
foreach(name crtmqm dltmqm dspmq endmqm runmqsc runmqtmc runmqtrm strmqm)
    set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}")
    file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    file(CREATE_LINK quoin "${link}" SYMBOLIC)
    install(FILES "${link}" TYPE BIN)
endforeach()
