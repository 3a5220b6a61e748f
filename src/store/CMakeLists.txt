quoin_library(store USES base LINKS absl::btree absl::flat_hash_map absl::flat_hash_set absl::function_ref isal::isal)
quoin_precompile(quoin_store store/catalog.hpp)
