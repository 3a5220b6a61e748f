quoin_tests(channel USES channel simulated)
