quoin_library(dump USES base LINKS absl::strings fmt::fmt)
