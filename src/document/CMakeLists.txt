quoin_library(document USES base
    LINKS fmt::fmt LibXslt::LibXslt LibXml2::LibXml2 nlohmann_json::nlohmann_json yaml::yaml
    ${CMAKE_DL_LIBS})
if(QUOIN_SANITIZERS)
    target_compile_definitions(quoin_document PRIVATE QUOIN_SANITIZED)
endif()
