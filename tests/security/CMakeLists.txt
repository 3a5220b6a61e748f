quoin_tests(security USES security)
