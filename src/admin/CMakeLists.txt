quoin_library(admin USES trust engine objects wire channel LINKS fmt::fmt absl::strings)
