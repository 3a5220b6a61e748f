# The kit for applications, installed as libquoin. It must need only the C and C++ runtimes, so
# nothing here may call into fmt or Abseil.

file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
add_library(quoin_kit OBJECT ${sources})
target_link_libraries(quoin_kit PUBLIC quoin_base)
target_include_directories(quoin_kit PUBLIC "${PROJECT_SOURCE_DIR}/include")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(libquoin SHARED)
target_link_libraries(libquoin PRIVATE quoin_kit)
target_link_options(libquoin PRIVATE "LINKER:--version-script=${exports}" "LINKER:--gc-sections")
set_target_properties(libquoin PROPERTIES
    OUTPUT_NAME quoin INSTALL_RPATH "" SKIP_BUILD_RPATH ON LINK_DEPENDS "${exports}")
install(TARGETS libquoin)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/quoin" DESTINATION inc)
