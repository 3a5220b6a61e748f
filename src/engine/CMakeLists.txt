quoin_library(engine USES cluster convert message objects security store
    LINKS absl::inlined_vector)
target_include_directories(quoin_engine PRIVATE "${PROJECT_SOURCE_DIR}/include")
