quoin_library(dlq USES message LINKS absl::strings fmt::fmt)
