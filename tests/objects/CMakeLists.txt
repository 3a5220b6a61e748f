quoin_tests(objects USES objects)
