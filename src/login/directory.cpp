#include "login/directory.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "login/ldap.hpp"
#include "objects/definition.hpp"

namespace quoin::login {
namespace {

using objects::Definition;
using Depth = LdapConnection::Depth;
using Entry = LdapConnection::Entry;
using Entries = std::vector<Entry>;
using Texts = std::vector<std::string>;

constexpr std::size_t most_groups = 1024;
/// Asks for no attribute (RFC 4511).
constexpr std::string_view no_attribute = "1.1";

/// From `host(port),host`. Without a port, the scheme's own is used.
std::string urls_of(const Definition& settings) {
    const bool is_secure = settings.integer(MQIA_LDAP_SECURE_COMM) != MQSECCOMM_NO;
    const std::string names =
        absl::StrReplaceAll(std::string{settings.text(MQCA_AUTH_INFO_CONN_NAME)}, {{" ", ""}});
    std::string urls;
    for (const absl::string_view name : absl::StrSplit(names, ',', absl::SkipEmpty{})) {
        const std::pair<std::string, std::string> parts =
            absl::StrSplit(name, absl::ByAnyChar("()"));
        const auto& [host, port] = parts;
        urls += fmt::format("{}{}://{}{}{}", urls.empty() ? "" : " ", is_secure ? "ldaps" : "ldap",
                            host.find(':') == std::string::npos ? host : '[' + host + ']',
                            port.empty() ? "" : ":", port);
    }
    return urls;
}

bool is_attribute(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
        return absl::ascii_isalnum(letter) || letter == '-';
    });
}

bool is_within(std::string_view name, std::string_view base) {
    const auto plain = [](std::string_view text) {
        return absl::StrReplaceAll(absl::AsciiStrToLower(std::string{text}),
                                   {{"\\\\", "\\5c"}, {"\\,", "\\2c"}, {", ", ","}});
    };
    return base.empty() || (',' + plain(name)).ends_with(',' + plain(base));
}

/// One visit to the directory, as LDAPUSER.
class Visit {
public:
    static Result<Visit> begin(const Definition& settings, const DirectoryAccess& access) {
        const std::string urls = urls_of(settings);
        if (access.is_isolated) {
            return fail("the queue manager is isolated, so it asks no server");
        }
        if (urls.empty() || settings.text(MQCA_LDAP_SHORT_USER_FIELD).empty()) {
            return fail("CONNAME and SHORTUSR must both be set");
        }
        return LdapConnection::open(urls, access.issuers).and_then([&](LdapConnection connection) {
            return connection
                .bind(std::string{settings.text(MQCA_LDAP_USER_NAME)},
                      std::string{settings.text(MQCA_LDAP_PASSWORD)})
                .map_error([&](const Error& error) {
                    return Error{
                        fmt::format("cannot log in to {} as LDAPUSER: {}", urls, error.message)};
                })
                .map([&] { return Visit{settings, std::move(connection)}; });
        });
    }

    Result<std::string> check(const security::Credentials& credentials) {
        const Result<Entries> found = find_as_given(credentials.user);
        if (!found) {
            return failure_of(found);
        }
        if (found->size() != 1) {
            return fail(
                fmt::format("{} entries of CLASSUSR under BASEDNU have that name", found->size()));
        }
        const Entry& entry = found->front();
        if (entry.values[0].size() != 1 || entry.values[0].front().empty()) {
            return fail(fmt::format("'{}' has not exactly one value for SHORTUSR", entry.name));
        }
        return connection_.bind(entry.name, credentials.password)
            .map_error([&](const Error& error) {
                return Error{fmt::format("cannot log in as '{}': {}", entry.name, error.message)};
            })
            .map([&] { return entry.values[0].front(); });
    }

    Result<Texts> groups_of(const std::string& user) {
        if (text(MQCA_LDAP_FIND_GROUP_FIELD).empty()) {
            return fail("AUTHORMD needs FINDGRP");
        }
        const auto users = find_users(text(MQCA_LDAP_BASE_DN_USERS), Depth::subtree,
                                      ldap_equals(text(MQCA_LDAP_SHORT_USER_FIELD), user));
        // A directory ignores letter case, but a claim to be ALICE must not pass for alice.
        if (!users || users->size() != 1 || users->front().values[0] != Texts{user}) {
            return users.map([](const Entries&) { return Texts{}; });
        }
        const bool by_short_name = method() == MQLDAP_AUTHORMD_SRCHGRPSN;
        return add_groups_above(users->front(), by_short_name ? user : users->front().name)
            .and_then([&] { return add_nested_groups(); })
            .map([&] { return names_of_groups(); });
    }

private:
    Visit(const Definition& settings, LdapConnection connection)
        : settings_(&settings), connection_(std::move(connection)) {}

    [[nodiscard]] std::string text(objects::Selector selector,
                                   std::string_view if_blank = {}) const {
        const std::string_view value = settings_->text(selector);
        return std::string{value.empty() ? if_blank : value};
    }

    [[nodiscard]] std::int32_t method() const { return settings_->integer(MQIA_LDAP_AUTHORMD); }

    /// An entry's values are its short name, and then the groups that it lists.
    Result<Entries> find(const std::string& base, Depth depth, const std::string& object_class,
                         const std::string& condition, objects::Selector short_name) {
        const bool lists_groups = method() == MQLDAP_AUTHORMD_SEARCHUSR;
        return connection_.search(
            base, depth,
            fmt::format("(&{}{})", ldap_equals("objectClass", object_class), condition),
            {text(short_name, no_attribute), lists_groups
                                                 ? text(MQCA_LDAP_FIND_GROUP_FIELD, no_attribute)
                                                 : std::string{no_attribute}});
    }

    Result<Entries> find_users(const std::string& base, Depth depth, const std::string& condition) {
        return find(base, depth, text(MQCA_LDAP_USER_OBJECT_CLASS, "inetOrgPerson"), condition,
                    MQCA_LDAP_SHORT_USER_FIELD);
    }

    Result<Entries> find_groups(const std::string& base, Depth depth,
                                const std::string& condition) {
        return find(base, depth, text(MQCA_LDAP_GROUP_OBJECT_CLASS, "groupOfNames"), condition,
                    MQCA_LDAP_GROUP_ATTR_FIELD);
    }

    /// A client gives a whole distinguished name, `attribute=value`, or a bare value. Nothing that
    /// it gives becomes part of another name.
    Result<Entries> find_as_given(const std::string& name) {
        const std::string base = text(MQCA_LDAP_BASE_DN_USERS);
        const std::size_t equals = name.find('=');
        if (equals == std::string::npos || !is_attribute(name.substr(0, equals))) {
            const std::string field =
                text(MQCA_LDAP_USER_ATTR_FIELD, text(MQCA_LDAP_SHORT_USER_FIELD));
            return find_users(base, Depth::subtree, ldap_equals(field, name));
        }
        if (name.find(',') != std::string::npos && is_within(name, base)) {
            return find_users(name, Depth::entry, "");
        }
        return find_users(base, Depth::subtree,
                          ldap_equals(name.substr(0, equals), name.substr(equals + 1)));
    }

    /// `listed_as` is how a group would list the member.
    Result<void> add_groups_above(const Entry& member, const std::string& listed_as) {
        const std::string base = text(MQCA_LDAP_BASE_DN_GROUPS);
        if (method() != MQLDAP_AUTHORMD_SEARCHUSR) {
            return add(find_groups(base, Depth::subtree,
                                   ldap_equals(text(MQCA_LDAP_FIND_GROUP_FIELD), listed_as)));
        }
        Result<void> added;
        for (const std::string& group : member.values[1]) {
            if (added && is_within(group, base)) {
                added = add(find_groups(group, Depth::entry, ""));
            }
        }
        return added;
    }

    Result<void> add(const Result<Entries>& found) {
        if (!found) {
            return failure_of(found);
        }
        for (const Entry& group : *found) {
            if (std::ranges::count(groups_, group.name, &Entry::name) == 0) {
                groups_.push_back(group);
            }
        }
        if (groups_.size() > most_groups) {
            return fail(fmt::format("the user is in more than {} groups", most_groups));
        }
        return {};
    }

    Result<void> add_nested_groups() {
        const bool nests = settings_->integer(MQIA_LDAP_NESTGRP) == MQLDAP_NESTGRP_YES;
        Result<void> added;
        for (std::size_t next = 0; nests && added && next < groups_.size(); ++next) {
            const Entry group = groups_[next];  // The list is about to grow.
            added = add_groups_above(group, group.name);
        }
        return added;
    }

    [[nodiscard]] Texts names_of_groups() const {
        Texts names;
        for (const Entry& group : groups_) {
            names.push_back(group.name);
            names.insert(names.end(), group.values[0].begin(), group.values[0].end());
        }
        return names;
    }

    const Definition* settings_;
    LdapConnection connection_;
    Entries groups_;
};

Error about(const Definition& settings, const Error& error) {
    return {fmt::format("AMQ5530E: LDAP, by AUTHINFO('{}'): {}", settings.name(), error.message)};
}

}  // namespace

Result<std::string> check_with_directory(const Definition& settings, const DirectoryAccess& access,
                                         const security::Credentials& credentials) {
    if (credentials.password.empty() || credentials.user.empty() ||
        credentials.user.find('\0') != std::string::npos) {
        return fail("LDAP is never asked about an empty name or password, nor a name with a NUL");
    }
    return Visit::begin(settings, access)
        .and_then([&](Visit visit) { return visit.check(credentials); })
        .map_error([&](const Error& error) { return about(settings, error); });
}

bool has_groups_in_directory(const Definition& settings) {
    return settings.integer(MQIA_LDAP_AUTHORMD) != MQLDAP_AUTHORMD_OS;
}

Result<Texts> groups_in_directory(const Definition& settings, const DirectoryAccess& access,
                                  const std::string& user) {
    return Visit::begin(settings, access)
        .and_then([&](Visit visit) { return visit.groups_of(user); })
        .map_error([&](const Error& error) { return about(settings, error); });
}

}  // namespace quoin::login
