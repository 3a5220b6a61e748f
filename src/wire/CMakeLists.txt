quoin_library(wire USES message LINKS zlib::static lz4::static)
