// A command whose verb and noun have been recognised, and the parsers for each area, which take its
// parameters. None of them fails: faults are noted in the parameters. Pure.
#pragma once

#include <optional>
#include <string>

#include "admin/command.hpp"
#include "admin/mqsc/parameters.hpp"

namespace quoin::admin::mqsc {

struct Phrase {
    /// In full, like the noun's keyword.
    std::string verb;
    Token noun;
    Parameters parameters;

    /// What stands in parentheses after the noun.
    std::string read_name() {
        const Item* item = parameters.only_item(noun);
        return item == nullptr ? std::string{} : parameters.text_of(*item);
    }

    /// For a command whose parameters are not known, and so go unjudged.
    Unsupported unsupported(const std::string& detail = {}) {
        parameters.ignore_rest();
        return {verb + ' ' + noun.keyword + detail};
    }
};

/// Unset unless the noun is a type of object or status that has a table of attributes.
std::optional<Subject> subject_named(std::string_view noun);

/// DEFINE, ALTER, DELETE, DISPLAY and CLEAR.
Command parse_object_command(Subject subject, Phrase& phrase);

/// AUTHREC, ENTAUTH, AUTHSERV and ACCESS.
Command parse_authority_command(Phrase& phrase);

/// SET and DISPLAY CHLAUTH.
Command parse_channel_rule_command(Phrase& phrase);

/// SUSPEND and RESUME QMGR, REFRESH and RESET CLUSTER, and DISPLAY ROUTE. Unset for any other.
std::optional<Command> parse_cluster_command(Phrase& phrase);

/// SET POLICY.
Command parse_set_policy(Phrase& phrase);

/// START, STOP, PING, RESET, RESOLVE and PURGE, of a listener, service, channel or connection.
Command parse_control(Phrase& phrase);

/// The other commands that act on the queue manager as a whole.
Command parse_maintenance(Phrase& phrase);

}  // namespace quoin::admin::mqsc
