quoin_library(installation USES base)
