quoin_library(tls USES trust LINKS openssl::headers)
