quoin_library(dump USES message LINKS absl::strings fmt::fmt)
