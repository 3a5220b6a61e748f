#include "login/account_finder.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "login/machine.hpp"

namespace quoin::login {

using Texts = std::vector<std::string>;

AccountFinder::AccountFinder(Runtime& runtime, Diagnostics& diagnostics, Checker::Sources sources)
    : diagnostics_(diagnostics),
      sources_(std::move(sources)),
      owner_(own_account()),
      groups_(runtime, Lane::groups, [this](const Question& asked) { return look_up(asked); }),
      host_names_(runtime, Lane::host_names, [this](const std::string& address) {
          return sources_.directory.is_isolated ? std::string{} : confirmed_host_name(address);
      }) {}

security::Request AccountFinder::find_groups(std::string user, const security::LoginRules& rules,
                                             Callback<Texts> done) {
    const bool asks_directory = rules.directory && has_groups_in_directory(*rules.directory);
    Question question{user, asks_directory ? rules.directory : nullptr};
    return groups_.ask(std::move(question), [this, user = std::move(user),
                                             done = std::move(done)](const Groups& groups) mutable {
        // Groups only ever add authority, so it is safe to go on without some.
        if (!groups.trouble.empty()) {
            diagnostics_.warning(fmt::format("User '{}' goes without some groups: {}",
                                             absl::CHexEscape(user), groups.trouble));
        }
        done(groups.names);
    });
}

security::Request AccountFinder::find_host_name(std::string address, Callback<std::string> done) {
    return host_names_.ask(
        std::move(address),
        [done = std::move(done)](const std::string& name) mutable { done(name); });
}

AccountFinder::Groups AccountFinder::look_up(const Question& question) {
    Groups groups;
    const auto add = [&](const Result<Texts>& found) {
        if (found) {
            groups.names.insert(groups.names.end(), found->begin(), found->end());
        } else {
            groups.trouble = found.error().message;
        }
    };
    if (question.directory) {
        add(groups_in_directory(*question.directory, sources_.directory, question.user));
    } else {
        add(groups_in_file(question.user));
        add(groups_of_account(question.user));
    }
    std::ranges::sort(groups.names);
    groups.names.erase(std::unique(groups.names.begin(), groups.names.end()), groups.names.end());
    return groups;
}

Result<Texts> AccountFinder::groups_in_file(const std::string& user) {
    return sources_.read_users()
        .and_then([&](std::string text) {
            if (text != users_text_) {
                users_ = Users::parse(text);
                users_text_ = std::move(text);
            }
            return users_.map([&](const Users& users) { return users.groups_of(user); });
        })
        .map_error([](const Error& error) {
            return Error{"the users file cannot be used: " + error.message};
        });
}

}  // namespace quoin::login
