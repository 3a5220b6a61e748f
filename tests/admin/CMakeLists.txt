quoin_tests(admin USES admin simulated)
