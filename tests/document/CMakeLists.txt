quoin_tests(document USES document)
