quoin_library(rest USES admin channel http LINKS sodium::sodium)
add_dependencies(quoin_rest generate_console)
target_compile_definitions(quoin_rest PRIVATE QUOIN_VERSION="${PROJECT_VERSION}")
