quoin_library(engine USES convert message objects security store LINKS absl::inlined_vector)
target_include_directories(quoin_engine PRIVATE "${PROJECT_SOURCE_DIR}/include")
quoin_precompile(quoin_engine engine/connection_state.hpp engine/core.hpp)
