quoin_library(backup USES server)
