quoin_library(channel USES wire engine trust)
