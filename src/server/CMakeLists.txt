quoin_library(server
    USES admin channel engine replica store http rest net tls login installation
    LINKS spdlog::spdlog absl::flat_hash_map absl::strings sodium::sodium)
