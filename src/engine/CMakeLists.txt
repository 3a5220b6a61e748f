quoin_library(engine USES message objects store)
