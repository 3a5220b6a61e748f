quoin_library(engine USES message objects store LINKS absl::inlined_vector)
