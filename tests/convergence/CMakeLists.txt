# Apart from tests/cluster, whose unoptimised templates the linker would give to the engine too.
quoin_tests(convergence OPTIMISED USES networked)
target_compile_options(convergence_tests PRIVATE -O1)
if(QUOIN_SANITIZERS)
    target_compile_definitions(convergence_tests PRIVATE QUOIN_SANITIZED)
endif()
