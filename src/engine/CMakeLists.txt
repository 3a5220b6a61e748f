quoin_library(engine USES convert message objects store LINKS absl::inlined_vector)
