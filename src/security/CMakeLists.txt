quoin_library(security USES objects trust LINKS absl::strings)
