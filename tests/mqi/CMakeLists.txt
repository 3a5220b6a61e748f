# The MQI from end to end: the shared library, against the real server.
quoin_tests(mqi LINKS mqm libquoin)
target_compile_definitions(mqi_tests PRIVATE "QUOIN_PROGRAMS=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")
add_dependencies(mqi_tests quoin)
if(QUOIN_SANITIZERS)
    target_compile_definitions(mqi_tests PRIVATE QUOIN_SANITIZED)
endif()
quoin_precompile(mqi_tests tests/mqi/application.hpp)
set_source_files_properties(server.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
    "QUOIN_OPEN_TO_ALL=\"${PROJECT_SOURCE_DIR}/tests/support/open_to_all.mqsc\"")
