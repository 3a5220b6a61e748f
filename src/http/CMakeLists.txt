quoin_library(http USES base LINKS http_parser::http_parser nlohmann_json::nlohmann_json fmt::fmt absl::strings)
