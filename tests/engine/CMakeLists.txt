quoin_tests(engine USES engine simulated)
