# A queue manager on a simulated disk and clock, for the tests and fuzzers that need a real engine.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
quoin_join(sources)
add_library(quoin_simulated STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(quoin_simulated PUBLIC quoin_engine)
quoin_link_before_tests(quoin_simulated)
