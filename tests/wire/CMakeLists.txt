quoin_tests(wire USES wire)
