quoin_library(login USES base LINKS sodium::sodium absl::strings)
