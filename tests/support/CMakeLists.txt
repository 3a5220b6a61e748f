add_subdirectory(simulation)
add_subdirectory(network)
