quoin_library(flow USES client convert database document http kit net
    LINKS absl::function_ref absl::strings curl::headers ICU::uc)
