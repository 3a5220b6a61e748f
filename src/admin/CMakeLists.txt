quoin_library(admin USES engine objects LINKS fmt::fmt absl::strings)
