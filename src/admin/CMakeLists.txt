quoin_library(admin USES replica trust engine objects wire channel mover LINKS fmt::fmt absl::strings)
