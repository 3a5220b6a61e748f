# A queue manager on a simulated disk and clock, for the tests and fuzzers that need a real engine.
file(GLOB sources CONFIGURE_DEPENDS "simulation/*.cpp")
add_library(quoin_simulated STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(quoin_simulated PUBLIC quoin_engine)

# Several of them, with their channels, on a simulated network.
file(GLOB sources CONFIGURE_DEPENDS "network/*.cpp")
add_library(quoin_networked STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(quoin_networked PUBLIC quoin_mover quoin_simulated)
