quoin_library(wire APART USES message LINKS zlib::static lz4::static)
