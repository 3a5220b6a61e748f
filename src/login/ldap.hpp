// A connection to an LDAP server. OpenLDAP's library is loaded when the first is made, so that no
// start waits for it. Every call blocks. One thread at a time may use a connection.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

struct ldap;

namespace quoin::login {

class LdapConnection {
public:
    /// For reaching each server, and then for each answer.
    static constexpr std::chrono::seconds time_limit{5};

    /// `urls` are tried in turn. With `ldaps`, the server's certificate must come from one of
    /// `issuers`, or if there is no such file, from one that ldap.conf names.
    static Result<LdapConnection> open(const std::string& urls,
                                       const std::filesystem::path& issuers);

    /// With no name and no password, the connection is anonymous.
    Result<void> bind(const std::string& name, std::string password);

    struct Entry {
        std::string name;
        /// For each attribute that was asked for, in that order.
        std::vector<std::vector<std::string>> values;
    };

    enum class Depth : bool { entry, subtree };

    /// If there is no such `base`, nothing is found.
    Result<std::vector<Entry>> search(const std::string& base, Depth depth,
                                      const std::string& filter,
                                      std::vector<std::string> attributes);

private:
    struct Unbind {
        void operator()(ldap* handle) const;
    };

    explicit LdapConnection(ldap* handle) : handle_(handle) {}

    std::unique_ptr<ldap, Unbind> handle_;
};

/// The filter `(attribute=value)`, in which the value is only ever text (RFC 4515).
std::string ldap_equals(std::string_view attribute, std::string_view value);

}  // namespace quoin::login
