file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
list(FILTER sources EXCLUDE REGEX "/quoin_syntax.cpp$")
quoin_join(sources)
add_executable(quoin ${sources} frame/quoin_syntax.cpp)
target_link_libraries(quoin PRIVATE
    quoin_admin
    quoin_backup
    quoin_base
    quoin_client
    quoin_convert
    quoin_database
    quoin_dlq
    quoin_dump
    quoin_flow
    quoin_login
    quoin_message
    quoin_net
    quoin_kit
    quoin_replica
    quoin_server
    quoin_sizing
    absl::strings
    CLI11::CLI11
    fmt::fmt
    nlohmann_json::nlohmann_json)
# CLI11 runs once, and takes far longer to optimise than it could ever save.
set_source_files_properties(frame/quoin_syntax.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_definitions(quoin PRIVATE QUOIN_VERSION="${PROJECT_VERSION}")
install(TARGETS quoin)

# The program acts as whichever of IBM's commands it was called by.
function(quoin_link folder target)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    foreach(name IN LISTS ARGN)
        file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/${folder}/${name}" SYMBOLIC)
        install(FILES "${PROJECT_BINARY_DIR}/${folder}/${name}" DESTINATION "${folder}")
    endforeach()
endfunction()

set(samples amqsbcg amqsbcgc amqsget amqsgetc amqsput amqsputc)
quoin_link(bin quoin crtmqm dltmqm dmpmqcfg dspmq dspmqtrn endmqm rsvmqtrn runmqdlq runmqsc runmqtmc runmqtrm strmqm
    dmpmqaut dspmqaut setmqaut endmqlsr runmqlsr runmqchi runmqchl
    chkmqhealthy chkmqready chkmqstarted dspmqcsv endmqcsv strmqcsv ${samples})
quoin_link(samp/bin ../../bin/quoin ${samples})
