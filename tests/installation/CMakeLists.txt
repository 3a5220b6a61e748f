quoin_tests(installation USES installation)
