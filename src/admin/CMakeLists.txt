quoin_library(admin USES trust engine objects wire LINKS fmt::fmt absl::strings)
