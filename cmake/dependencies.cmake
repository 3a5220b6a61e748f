# Third-party libraries. All are Debian packages, listed in scripts/packages.txt.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibXml2 REQUIRED)
find_package(LibXslt REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(tl-expected CONFIG REQUIRED)

# ISA-L ships no CMake package.
find_path(ISAL_INCLUDE_DIR isa-l/crc.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
add_library(isal::isal UNKNOWN IMPORTED)
set_target_properties(isal::isal PROPERTIES
    IMPORTED_LOCATION "${ISAL_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${ISAL_INCLUDE_DIR}")

# Nor does libsodium.
find_path(SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_library(SODIUM_LIBRARY sodium REQUIRED)
add_library(sodium::sodium UNKNOWN IMPORTED)
set_target_properties(sodium::sodium PROPERTIES
    IMPORTED_LOCATION "${SODIUM_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${SODIUM_INCLUDE_DIR}")

# Nor does http-parser.
find_path(HTTP_PARSER_INCLUDE_DIR http_parser.h REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
add_library(http_parser::http_parser UNKNOWN IMPORTED)
set_target_properties(http_parser::http_parser PROPERTIES
    IMPORTED_LOCATION "${HTTP_PARSER_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${HTTP_PARSER_INCLUDE_DIR}")

# Nor does PAM.
find_path(PAM_INCLUDE_DIR security/pam_appl.h REQUIRED)
find_library(PAM_LIBRARY pam REQUIRED)
add_library(pam::pam UNKNOWN IMPORTED)
set_target_properties(pam::pam PROPERTIES
    IMPORTED_LOCATION "${PAM_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${PAM_INCLUDE_DIR}")

# Nor does LibYAML.
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)
add_library(yaml::yaml UNKNOWN IMPORTED)
set_target_properties(yaml::yaml PROPERTIES
    IMPORTED_LOCATION "${YAML_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${YAML_INCLUDE_DIR}")

# zlib and LZ4 are linked statically, so that libmqm needs only the C and C++ libraries.
find_path(ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
add_library(zlib::static STATIC IMPORTED)
set_target_properties(zlib::static PROPERTIES
    IMPORTED_LOCATION "${ZLIB_ARCHIVE}"
    INTERFACE_INCLUDE_DIRECTORIES "${ZLIB_INCLUDE_DIR}")

find_path(LZ4_INCLUDE_DIR lz4hc.h REQUIRED)
find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
add_library(lz4::static STATIC IMPORTED)
set_target_properties(lz4::static PROPERTIES
    IMPORTED_LOCATION "${LZ4_ARCHIVE}"
    INTERFACE_INCLUDE_DIRECTORIES "${LZ4_INCLUDE_DIR}")

# These two libraries are loaded when a table is first opened, so only their headers are needed.
find_path(SQLITE_INCLUDE_DIR sqlite3.h REQUIRED)
find_path(ODBC_INCLUDE_DIR sqlext.h REQUIRED)
add_library(databases::headers INTERFACE IMPORTED)
set_target_properties(databases::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${SQLITE_INCLUDE_DIR};${ODBC_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")

# OpenSSL is loaded in the same way, when TLS is first used.
find_path(OPENSSL_INCLUDE_DIR openssl/provider.h REQUIRED)
add_library(openssl::headers INTERFACE IMPORTED)
set_target_properties(openssl::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${OPENSSL_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")

# And so is OpenLDAP, when a directory is first asked.
find_path(LDAP_INCLUDE_DIR ldap.h REQUIRED)
add_library(ldap::headers INTERFACE IMPORTED)
set_target_properties(ldap::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${LDAP_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")

# And libcurl, when a flow has a step that calls a web service.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)
add_library(curl::headers INTERFACE IMPORTED)
set_target_properties(curl::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${CURL_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")

# Replication is left out where cowsql/raft is missing, or is older than 0.22.1: Debian 12's own 0.15
# can commit entries of an earlier term unsafely. It is linked statically, so that the machines that
# run Quoin need no backports.
option(QUOIN_REPLICATION "Build replication, if cowsql/raft is installed" ON)
find_path(RAFT_INCLUDE_DIR raft.h)
find_library(RAFT_ARCHIVE libraft.a)
set(raft_version 0)
if(RAFT_ARCHIVE AND EXISTS "${RAFT_INCLUDE_DIR}/raft.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${RAFT_INCLUDE_DIR}/raft.h")
    file(STRINGS "${RAFT_INCLUDE_DIR}/raft.h" raft_version
        REGEX "^#define RAFT_VERSION_(MAJOR|MINOR|RELEASE) ")
    list(TRANSFORM raft_version REPLACE ".* " "")
    list(JOIN raft_version "." raft_version)
endif()
if(QUOIN_REPLICATION AND raft_version VERSION_GREATER_EQUAL 0.22.1)
    add_library(raft::raft STATIC IMPORTED)
    set_target_properties(raft::raft PROPERTIES
        IMPORTED_LOCATION "${RAFT_ARCHIVE}"
        INTERFACE_INCLUDE_DIRECTORIES "${RAFT_INCLUDE_DIR}")
elseif(QUOIN_REPLICATION)
    message(WARNING "Building without replication, which needs cowsql/raft 0.22.1 or later: "
        "libraft-dev, from Debian 13 or Debian 12's backports")
endif()

if(QUOIN_TESTS)
    find_package(GTest CONFIG REQUIRED)
    find_package(rapidcheck CONFIG REQUIRED)
endif()
