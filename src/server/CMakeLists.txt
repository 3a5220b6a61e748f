quoin_library(server
    USES admin channel engine store net login installation
    LINKS spdlog::spdlog absl::flat_hash_map absl::strings)
