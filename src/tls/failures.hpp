// Puts OpenSSL's failures into words that say what to change.
#pragma once

#include "base/result.hpp"
#include "tls/openssl.hpp"

namespace quoin::tls {

/// Why the peer's certificate is not accepted, for a verification that has just found a fault.
Refusal explain_verification(X509_STORE_CTX* verification);

/// Takes this thread's OpenSSL errors. `reason` is for those that have no reason of their own.
Refusal explain_failure(const SSL* connection, Reason reason);

}  // namespace quoin::tls
