quoin_tests(net USES net)
