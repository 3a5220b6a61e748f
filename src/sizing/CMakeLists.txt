quoin_library(sizing USES flow)
