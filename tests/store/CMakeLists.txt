quoin_tests(store USES store simulated)
