quoin_tests(passage USES passage)
