quoin_tests(message USES message)
