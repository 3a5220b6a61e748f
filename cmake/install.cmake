# The installed tree has IBM's layout: bin/, inc/ and lib64/. It may be moved as a whole.

set(CMAKE_INSTALL_BINDIR bin)
set(CMAKE_INSTALL_INCLUDEDIR inc)
set(CMAKE_INSTALL_LIBDIR lib64)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib64")
set(CMAKE_INSTALL_MESSAGE NEVER)

# The build tree has the same shape.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib64")
