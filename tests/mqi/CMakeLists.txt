# The MQI from end to end: the shared library, against the real server.
quoin_tests(mqi APART server.cpp LINKS mqm libquoin)
add_dependencies(mqi_tests quoin)
add_test(NAME mqi_on_threads COMMAND mqi_tests --gtest_brief=1 --gtest_filter=*/tcp)
set_tests_properties(mqi_on_threads PROPERTIES TIMEOUT 600 ENVIRONMENT QUOIN_IO_THREADS=2)
set_tests_properties(mqi PROPERTIES ENVIRONMENT QUOIN_IO_THREADS=0)
if(QUOIN_SANITIZERS)
    target_compile_definitions(mqi_tests PRIVATE QUOIN_SANITIZED)
endif()
# Only this file knows paths of the checkout, which defeat ccache.
set_property(SOURCE server.cpp PROPERTY COMPILE_DEFINITIONS
    "QUOIN_PROGRAMS=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\""
    "QUOIN_OPEN_TO_ALL=\"${PROJECT_SOURCE_DIR}/tests/support/open_to_all.mqsc\"")
