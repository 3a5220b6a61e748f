# The kit for applications, installed as libquoin. It must need only libmqm and the C and C++
# runtimes, so nothing here may call into fmt or Abseil. Whoever links the static form supplies the
# MQI.

quoin_library(kit USES message)
target_include_directories(quoin_kit PUBLIC "${PROJECT_SOURCE_DIR}/include")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(libquoin SHARED $<TARGET_OBJECTS:quoin_kit>)
target_link_libraries(libquoin PRIVATE quoin_message mqm)
target_include_directories(libquoin INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_options(libquoin PRIVATE "LINKER:--version-script=${exports}" "LINKER:--gc-sections")
# A program's own run path does not serve its libraries, so this one finds libmqm beside itself.
set_target_properties(libquoin PROPERTIES
    OUTPUT_NAME quoin INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON LINK_DEPENDS "${exports}")
install(TARGETS libquoin)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/quoin" DESTINATION inc)
