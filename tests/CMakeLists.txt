include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
add_custom_target(unit_tests)
add_custom_target(fuzzers)
quoin_add_folders()
