quoin_tests(engine USES engine simulated)
quoin_precompile(engine_tests tests/engine/fixture.hpp)
