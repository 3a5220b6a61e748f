quoin_library(message USES base)
