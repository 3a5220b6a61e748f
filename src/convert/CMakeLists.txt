quoin_library(convert USES message LINKS ICU::uc)
