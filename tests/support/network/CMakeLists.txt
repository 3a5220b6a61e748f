# Several simulated queue managers, with their channels, on a simulated network.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
quoin_join(sources)
add_library(quoin_networked STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(quoin_networked PUBLIC quoin_mover quoin_simulated)
quoin_link_before_tests(quoin_networked)
