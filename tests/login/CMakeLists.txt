quoin_tests(login USES login simulated)
