quoin_tests(simulation OPTIMISED USES simulated)
