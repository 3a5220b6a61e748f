# Whoever links this supplies the MQI, as for the kit.
quoin_library(flow USES convert database document http kit net wire
    LINKS absl::strings curl::headers ICU::uc)
