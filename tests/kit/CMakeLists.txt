quoin_tests(kit USES kit client)
