quoin_tests(simulation OPTIMISED USES replica simulated)
# The longest under the sanitizers. A first run has no timings, and would start it nearly last.
set_tests_properties(simulation PROPERTIES COST 1000)
