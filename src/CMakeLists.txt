add_compile_options(-Wconversion)
include_directories("${PROJECT_SOURCE_DIR}/src")
quoin_add_folders()
