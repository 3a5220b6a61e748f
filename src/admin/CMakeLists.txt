quoin_library(admin USES objects LINKS fmt::fmt absl::strings)
