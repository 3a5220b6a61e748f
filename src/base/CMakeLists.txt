quoin_library(base APART USES spec LINKS tl::expected fmt::fmt absl::any_invocable)
