// Reads what matters of an X.509 certificate into plain values.
#pragma once

#include <string>

#include "tls/openssl.hpp"
#include "trust/handshake.hpp"

namespace quoin::tls {

trust::Certificate describe(const X509* certificate);

/// As SSLPEER would have it.
std::string subject_of(const X509* certificate);

}  // namespace quoin::tls
