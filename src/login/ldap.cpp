#include "login/ldap.hpp"

#include <dlfcn.h>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <ldap.h>

namespace quoin::login {
namespace {

// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses): each name is given once.
#define QUOIN_LDAP_FUNCTIONS(each)                                                           \
    each(ldap_err2string) each(ldap_first_entry) each(ldap_get_dn) each(ldap_get_values_len) \
        each(ldap_initialize) each(ldap_memfree) each(ldap_msgfree) each(ldap_next_entry)    \
            each(ldap_sasl_bind_s) each(ldap_search_ext_s) each(ldap_set_option)             \
                each(ldap_get_option) each(ldap_unbind_ext_s) each(ldap_value_free_len)

struct Library {
#define QUOIN_DECLARE(name) decltype(&::name) name = nullptr;
    QUOIN_LDAP_FUNCTIONS(QUOIN_DECLARE)
};

Result<Library> load() {
    void* handle = nullptr;
    for (const char* file : {"libldap-2.5.so.0", "libldap.so.2"}) {
        handle = handle != nullptr ? handle : dlopen(file, RTLD_NOW | RTLD_LOCAL);
    }
    if (handle == nullptr) {
        return fail(fmt::format("OpenLDAP's library cannot be loaded: {}", dlerror()));
    }
    Library library;
    bool is_whole = true;
    const auto find = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(handle, name));
        is_whole &= function != nullptr;
    };
#define QUOIN_FIND(name) find(library.name, #name);
    QUOIN_LDAP_FUNCTIONS(QUOIN_FIND)
    if (!is_whole) {
        return fail("OpenLDAP's library lacks a function");
    }
    // The first call sets the library up, and must not race with another thread's.
    int version = 0;
    library.ldap_get_option(nullptr, LDAP_OPT_PROTOCOL_VERSION, &version);
    return library;
}
// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)

const Result<Library>& library() {
    static const Result<Library> loaded = load();
    return loaded;
}

Result<void> check(int status) {
    if (status == LDAP_SUCCESS) {
        return {};
    }
    return fail(library()->ldap_err2string(status));
}

Result<void> set(LDAP* handle, int option, const void* value) {
    if (library()->ldap_set_option(handle, option, value) == LDAP_OPT_SUCCESS) {
        return {};
    }
    return fail(option == LDAP_OPT_X_TLS_NEWCTX
                    ? "the certificates of the trusted issuers cannot be read"
                    : fmt::format("OpenLDAP refuses option {:#x}", option));
}

/// A connection's own TLS settings start empty, so those of ldap.conf are copied.
Result<void> trust(LDAP* handle, const std::filesystem::path& issuers) {
    std::string file = issuers.native();
    if (std::error_code unknown; !std::filesystem::exists(issuers, unknown) && !unknown) {
        char* configured = nullptr;
        library()->ldap_get_option(nullptr, LDAP_OPT_X_TLS_CACERTFILE,
                                   static_cast<void*>(&configured));
        file = configured == nullptr ? "/etc/ssl/certs/ca-certificates.crt" : configured;
        library()->ldap_memfree(configured);
    }
    constexpr int demand = LDAP_OPT_X_TLS_HARD;
    constexpr int is_server = 0;
    constexpr int is_on = 1;
    // Unless it connects asynchronously, OpenLDAP 2.5 spins for ever on a silent server's
    // handshake.
    return set(handle, LDAP_OPT_CONNECT_ASYNC, &is_on)
        .and_then([&] { return set(handle, LDAP_OPT_X_TLS_CACERTFILE, file.c_str()); })
        .and_then([&] { return set(handle, LDAP_OPT_X_TLS_REQUIRE_CERT, &demand); })
        .and_then([&] { return set(handle, LDAP_OPT_X_TLS_NEWCTX, &is_server); });
}

LdapConnection::Entry read_entry(LDAP* handle, LDAPMessage* message,
                                 const std::vector<std::string>& attributes) {
    char* const name = library()->ldap_get_dn(handle, message);
    LdapConnection::Entry entry{.name = name == nullptr ? "" : name};
    library()->ldap_memfree(name);
    for (const std::string& attribute : attributes) {
        std::vector<std::string>& texts = entry.values.emplace_back();
        berval** const values = library()->ldap_get_values_len(handle, message, attribute.c_str());
        for (berval** value = values; value != nullptr && *value != nullptr; ++value) {
            texts.emplace_back((*value)->bv_val, (*value)->bv_len);
        }
        library()->ldap_value_free_len(values);
    }
    return entry;
}

}  // namespace

void LdapConnection::Unbind::operator()(ldap* handle) const {
    library()->ldap_unbind_ext_s(handle, nullptr, nullptr);
}

Result<LdapConnection> LdapConnection::open(const std::string& urls,
                                            const std::filesystem::path& issuers) {
    if (!library()) {
        return failure_of(library());
    }
    LDAP* handle = nullptr;
    if (const auto made = check(library()->ldap_initialize(&handle, urls.c_str())); !made) {
        return failure_of(made);
    }
    LdapConnection connection{handle};
    constexpr int version = LDAP_VERSION3;
    constexpr timeval limit{.tv_sec = time_limit.count(), .tv_usec = 0};
    return set(handle, LDAP_OPT_PROTOCOL_VERSION, &version)
        .and_then([&] { return set(handle, LDAP_OPT_NETWORK_TIMEOUT, &limit); })
        .and_then([&] { return set(handle, LDAP_OPT_TIMEOUT, &limit); })
        // A referral would lead to a server that nobody here has named.
        .and_then([&] { return set(handle, LDAP_OPT_REFERRALS, LDAP_OPT_OFF); })
        .and_then(
            [&] { return urls.starts_with("ldaps:") ? trust(handle, issuers) : Result<void>{}; })
        .map([&] { return std::move(connection); });
}

Result<void> LdapConnection::bind(const std::string& name, std::string password) {
    // A server takes a name without a password for an anonymous login, and reports success.
    if (name.empty() != password.empty()) {
        return fail("a name needs a password, and a password a name");
    }
    berval secret{.bv_len = password.size(), .bv_val = password.data()};
    return check(library()->ldap_sasl_bind_s(handle_.get(), name.c_str(), nullptr, &secret, nullptr,
                                             nullptr, nullptr));
}

Result<std::vector<LdapConnection::Entry>> LdapConnection::search(
    const std::string& base, Depth depth, const std::string& filter,
    std::vector<std::string> attributes) {
    std::vector<char*> names;
    names.reserve(attributes.size() + 1);
    for (std::string& attribute : attributes) {
        names.push_back(attribute.data());
    }
    names.push_back(nullptr);
    timeval limit{.tv_sec = time_limit.count(), .tv_usec = 0};
    LDAPMessage* answer = nullptr;
    const int status = library()->ldap_search_ext_s(
        handle_.get(), base.c_str(), depth == Depth::entry ? LDAP_SCOPE_BASE : LDAP_SCOPE_SUBTREE,
        filter.c_str(), names.data(), 0, nullptr, nullptr, &limit, LDAP_NO_LIMIT, &answer);
    std::vector<Entry> entries;
    for (LDAPMessage* message =
             answer == nullptr ? nullptr : library()->ldap_first_entry(handle_.get(), answer);
         message != nullptr; message = library()->ldap_next_entry(handle_.get(), message)) {
        entries.push_back(read_entry(handle_.get(), message, attributes));
    }
    library()->ldap_msgfree(answer);
    return check(status == LDAP_NO_SUCH_OBJECT ? LDAP_SUCCESS : status).map([&] {
        return std::move(entries);
    });
}

std::string ldap_equals(std::string_view attribute, std::string_view value) {
    std::string filter = fmt::format("({}=", attribute);
    for (const char letter : value) {
        const auto code = static_cast<unsigned char>(letter);
        filter += absl::ascii_isalnum(code) ? std::string{letter} : fmt::format("\\{:02x}", code);
    }
    return filter + ')';
}

}  // namespace quoin::login
