quoin_library(passage USES base LINKS absl::function_ref)
