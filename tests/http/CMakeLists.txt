quoin_tests(http USES http simulated)
