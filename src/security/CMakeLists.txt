quoin_library(security USES objects)
