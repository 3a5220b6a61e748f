quoin_library(base USES spec LINKS tl::expected fmt::fmt absl::any_invocable)
