# Clang counts sign changes as conversions and GCC does not: hold both to the same rule.
add_compile_options(-Wconversion -Wno-sign-conversion)
include_directories("${PROJECT_SOURCE_DIR}/src")
quoin_add_folders()
