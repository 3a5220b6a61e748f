quoin_tests(client USES client)
