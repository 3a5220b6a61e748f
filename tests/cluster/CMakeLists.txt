quoin_tests(cluster USES networked)
