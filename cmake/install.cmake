# The installed tree has IBM's layout: bin/, inc/ and lib64/. It may be moved as a whole.

set(CMAKE_INSTALL_BINDIR bin)
set(CMAKE_INSTALL_INCLUDEDIR inc)
set(CMAKE_INSTALL_LIBDIR lib64)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib64")
set(CMAKE_INSTALL_MESSAGE NEVER)

# The build tree has the same shape.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib64")

# The package files find the tree from where they lie, and so hold no absolute path.
block()
    set(package "${PROJECT_BINARY_DIR}/package")
    # libquoin goes by `kit`, because pkg-config's plain `quoin` means libmqm.
    set(names mqm mqm_r mqic mqic_r kit)
    set(libraries mqm mqm_r mqic mqic_r quoin)

    foreach(name library IN ZIP_LISTS names libraries)
        set(description "The MQI")
        if(name STREQUAL "kit")
            set(description "The kit for applications")
        endif()
        configure_file(cmake/quoin.pc.in "${package}/quoin-${name}.pc" @ONLY)
        install(FILES "${package}/quoin-${name}.pc" DESTINATION lib64/pkgconfig)
        string(APPEND imports "_quoin_import(${name} ${library})\n")
    endforeach()
    install(FILES "${package}/quoin-mqm.pc" DESTINATION lib64/pkgconfig RENAME quoin.pc)

    # Not under lib64/, where CMake does not look on Debian.
    include(CMakePackageConfigHelpers)
    configure_file(cmake/QuoinConfig.cmake.in "${package}/QuoinConfig.cmake" @ONLY)
    write_basic_package_version_file("${package}/QuoinConfigVersion.cmake"
        COMPATIBILITY AnyNewerVersion)
    install(FILES "${package}/QuoinConfig.cmake" "${package}/QuoinConfigVersion.cmake"
        DESTINATION share/cmake/Quoin)
endblock()

install(FILES LICENSE DESTINATION share/doc/quoin)
