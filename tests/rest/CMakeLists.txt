quoin_tests(rest USES rest simulated)
