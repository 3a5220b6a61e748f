quoin_tests(mover USES networked)
