quoin_library(message APART USES base)
