quoin_tests(convert USES convert)
