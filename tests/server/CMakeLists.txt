quoin_tests(server USES server)
