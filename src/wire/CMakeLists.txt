quoin_library(wire USES message)
