quoin_library(admin USES trust engine objects wire channel mover LINKS fmt::fmt absl::strings)
