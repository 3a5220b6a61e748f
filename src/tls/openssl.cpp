#include "tls/openssl.hpp"

#include <dlfcn.h>

namespace quoin::tls {
namespace {

tl::unexpected<Refusal> unavailable(const std::string& cause) {
    return refuse(Reason::ssl_initialization_error,
                  "TLS needs OpenSSL 3, which cannot be loaded: " + cause);
}

Outcome<void> load_once() {
    void* const library =
        dlopen("libssl.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        return unavailable(dlerror());
    }
    std::string missing;
    const auto find = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(library, name));
        if (function == nullptr) {
            missing = name;
        }
    };
#define QUOIN_FIND(name) find(name, #name);
    QUOIN_OPENSSL_FUNCTIONS(QUOIN_FIND)
#undef QUOIN_FIND
    if (!missing.empty()) {
        return unavailable("it lacks " + missing);
    }
    // An application may exit while a consumer's thread is still decrypting.
    if (OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_LOAD_SSL_STRINGS, nullptr) != 1) {
        return unavailable(take_openssl_error());
    }
    return {};
}

}  // namespace

Outcome<void> load_openssl() {
    static const Outcome<void> loaded = load_once();
    return loaded;
}

std::string take_openssl_error() {
    const char* const words = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return words == nullptr ? "OpenSSL gives no cause" : words;
}

}  // namespace quoin::tls
