# Apart from tests/cluster, because the storms themselves need optimising.
quoin_tests(convergence OPTIMISED USES networked)
target_compile_options(convergence_tests PRIVATE -O1)
if(QUOIN_SANITIZERS)
    target_compile_definitions(convergence_tests PRIVATE QUOIN_SANITIZED)
endif()
