quoin_library(admin USES engine objects wire LINKS fmt::fmt absl::strings)
