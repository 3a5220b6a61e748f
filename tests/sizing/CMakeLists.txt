quoin_tests(sizing USES sizing client)
