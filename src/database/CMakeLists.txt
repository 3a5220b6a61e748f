quoin_library(database USES kit LINKS absl::strings databases::headers sodium::sodium)
