quoin_tests(flow USES flow)
