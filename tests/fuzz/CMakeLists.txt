file(GLOB sources CONFIGURE_DEPENDS "*_fuzzer.cpp")
foreach(source IN LISTS sources)
    quoin_fuzzer("${source}")
endforeach()
