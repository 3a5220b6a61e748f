quoin_library(trust USES base)
