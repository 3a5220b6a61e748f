quoin_library(store USES base LINKS absl::btree absl::flat_hash_map absl::flat_hash_set absl::function_ref isal::isal)
