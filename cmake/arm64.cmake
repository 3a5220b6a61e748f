# Compiles for arm64, against the Debian libraries that `./dev cross` unpacks under build/.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

get_filename_component(CMAKE_SYSROOT "${CMAKE_CURRENT_LIST_DIR}/../build/arm64-sysroot" ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig")

# A cross compiler takes a linker from PATH only if its name begins with the target's. mold serves
# every target under one name, so the compiler is shown a folder that holds nothing else.
find_program(QUOIN_MOLD mold)
if(QUOIN_MOLD)
    file(MAKE_DIRECTORY "${CMAKE_SYSROOT}/linker")
    file(CREATE_LINK "${QUOIN_MOLD}" "${CMAKE_SYSROOT}/linker/ld.mold" SYMBOLIC)
    set(CMAKE_EXE_LINKER_FLAGS_INIT "-B${CMAKE_SYSROOT}/linker")
    set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
    set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
endif()

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${CMAKE_SYSROOT}")
