quoin_tests(base USES base)
