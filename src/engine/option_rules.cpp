#include "engine/option_rules.hpp"

#include <initializer_list>

#include <fmt/core.h>

#include "engine/handle.hpp"
#include "quoin/extensions.h"

namespace quoin::engine {
namespace {

/// Options of which a call may give at most one.
struct Alternatives {
    std::int32_t options;
    std::string_view subject;
};

/// Options that are allowed only with one of some others.
struct Dependency {
    std::int32_t options;
    std::int32_t needs;
    std::string_view rule;
};

/// Options that are allowed with none of some others.
struct Exclusion {
    std::int32_t options;
    std::int32_t others;
    std::string_view rule;
};

struct Rules {
    std::string_view verb;
    /// Those that are in no set of alternatives.
    std::int32_t independent;
    std::initializer_list<Alternatives> alternatives;
    std::initializer_list<Dependency> dependencies;
    std::initializer_list<Exclusion> exclusions;
};

template <typename Tag>
Outcome<void> check(Options<Tag> options, const Rules& rules) {
    const auto broken = [&](std::string_view rule) {
        return refuse(Reason::options_error,
                      fmt::format("{} options {:#010x} are not valid: {}", rules.verb,
                                  static_cast<std::uint32_t>(options.bits), rule));
    };
    std::int32_t known = rules.independent;
    for (const Alternatives& choice : rules.alternatives) {
        known |= choice.options;
        if (options.has_several(choice.options)) {
            return broken(fmt::format("they give more than one choice of {}", choice.subject));
        }
    }
    if (options.has(~known)) {
        return broken(fmt::format("{:#010x} is not an option for this call",
                                  static_cast<std::uint32_t>(options.bits & ~known)));
    }
    for (const Dependency& dependency : rules.dependencies) {
        if (options.has(dependency.options) && !options.has(dependency.needs)) {
            return broken(dependency.rule);
        }
    }
    for (const Exclusion& exclusion : rules.exclusions) {
        if (options.has(exclusion.options) && options.has(exclusion.others)) {
            return broken(exclusion.rule);
        }
    }
    return {};
}

constexpr std::int32_t open_context_options = MQOO_PASS_IDENTITY_CONTEXT | MQOO_PASS_ALL_CONTEXT |
                                              MQOO_SET_IDENTITY_CONTEXT | MQOO_SET_ALL_CONTEXT;

const Rules open_rules{
    .verb = "open",
    .independent = MQOO_BROWSE | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET | MQOO_SAVE_ALL_CONTEXT |
                   open_context_options | MQOO_ALTERNATE_USER_AUTHORITY | MQOO_FAIL_IF_QUIESCING |
                   MQOO_CO_OP | MQOO_NO_MULTICAST | MQOO_RESOLVE_LOCAL_Q | MQOO_RESOLVE_NAMES,
    .alternatives = {{input_options, "input"},
                     {MQOO_BIND_ON_OPEN | MQOO_BIND_NOT_FIXED | MQOO_BIND_ON_GROUP, "binding"},
                     {MQOO_READ_AHEAD | MQOO_NO_READ_AHEAD, "read-ahead"}},
    .dependencies = {{MQOO_SAVE_ALL_CONTEXT, input_options, "saving context needs an input option"},
                     {open_context_options, MQOO_OUTPUT,
                      "passing or setting context needs MQOO_OUTPUT"},
                     {MQOO_CO_OP, MQOO_BROWSE, "MQOO_CO_OP needs MQOO_BROWSE"}},
};

const Rules close_rules{
    .verb = "close",
    .independent = MQCO_QUIESCE | QUOIN_CO_EXCUSE_BACKOUT,
    .alternatives = {{MQCO_DELETE | MQCO_DELETE_PURGE | MQCO_KEEP_SUB | MQCO_REMOVE_SUB,
                      "what to delete"}},
};

const Rules subscribe_rules{
    .verb = "subscribe",
    .independent = MQSO_CREATE | MQSO_RESUME | MQSO_ALTER | MQSO_DURABLE | MQSO_GROUP_SUB |
                   MQSO_MANAGED | MQSO_SET_IDENTITY_CONTEXT | MQSO_SET_CORREL_ID |
                   MQSO_NO_MULTICAST | MQSO_PUBLICATIONS_ON_REQUEST | MQSO_NEW_PUBLICATIONS_ONLY |
                   MQSO_FAIL_IF_QUIESCING | MQSO_ALTERNATE_USER_AUTHORITY | MQSO_SCOPE_QMGR,
    .alternatives = {{MQSO_FIXED_USERID | MQSO_ANY_USERID, "who may resume it"},
                     {MQSO_WILDCARD_CHAR | MQSO_WILDCARD_TOPIC, "wildcards"},
                     {MQSO_READ_AHEAD | MQSO_NO_READ_AHEAD, "read-ahead"}},
    .dependencies = {{MQSO_GROUP_SUB, MQSO_SET_CORREL_ID,
                      "MQSO_GROUP_SUB needs MQSO_SET_CORREL_ID"}},
    .exclusions = {{MQSO_MANAGED, MQSO_SET_CORREL_ID,
                    "a managed subscription cannot use MQSO_SET_CORREL_ID"}},
};

const Rules put_rules{
    .verb = "put",
    .independent = MQPMO_NEW_MSG_ID | MQPMO_NEW_CORREL_ID | MQPMO_ALTERNATE_USER_AUTHORITY |
                   MQPMO_FAIL_IF_QUIESCING | MQPMO_LOGICAL_ORDER | MQPMO_RESOLVE_LOCAL_Q |
                   MQPMO_WARN_IF_NO_SUBS_MATCHED | MQPMO_MD_FOR_OUTPUT_ONLY | MQPMO_SCOPE_QMGR |
                   MQPMO_SUPPRESS_REPLYTO | MQPMO_NOT_OWN_SUBS | MQPMO_RETAIN,
    .alternatives = {{MQPMO_SYNCPOINT | MQPMO_NO_SYNCPOINT, "syncpoint"},
                     {MQPMO_ASYNC_RESPONSE | MQPMO_SYNC_RESPONSE, "response"},
                     {MQPMO_NO_CONTEXT | MQPMO_DEFAULT_CONTEXT | MQPMO_PASS_IDENTITY_CONTEXT |
                          MQPMO_PASS_ALL_CONTEXT | MQPMO_SET_IDENTITY_CONTEXT |
                          MQPMO_SET_ALL_CONTEXT,
                      "context"}},
};

constexpr std::int32_t unmark_options = MQGMO_UNMARK_BROWSE_CO_OP | MQGMO_UNMARK_BROWSE_HANDLE;
constexpr std::int32_t mark_options =
    MQGMO_MARK_BROWSE_HANDLE | MQGMO_MARK_BROWSE_CO_OP | unmark_options | MQGMO_UNMARKED_BROWSE_MSG;
constexpr std::int32_t group_options = MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG |
                                       MQGMO_ALL_MSGS_AVAILABLE | MQGMO_ALL_SEGMENTS_AVAILABLE;
constexpr std::int32_t property_options = MQGMO_PROPERTIES_FORCE_MQRFH2 | MQGMO_NO_PROPERTIES |
                                          MQGMO_PROPERTIES_IN_HANDLE |
                                          MQGMO_PROPERTIES_COMPATIBILITY;

const Rules get_rules{
    .verb = "get",
    .independent = MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING | MQGMO_ACCEPT_TRUNCATED_MSG |
                   MQGMO_CONVERT | group_options | MQGMO_LOCK | MQGMO_UNLOCK | mark_options,
    .alternatives = {{MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT | MQGMO_NO_SYNCPOINT,
                      "syncpoint"},
                     {browse_options | MQGMO_MSG_UNDER_CURSOR, "cursor"},
                     {browse_options | MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT,
                      "browsing and syncpoint"},
                     {property_options, "properties"},
                     {MQGMO_MARK_BROWSE_HANDLE | MQGMO_UNMARK_BROWSE_HANDLE, "the handle's mark"},
                     {MQGMO_MARK_BROWSE_CO_OP | MQGMO_UNMARK_BROWSE_CO_OP,
                      "the co-operative mark"}},
    .dependencies = {{MQGMO_LOCK | mark_options, browse_options,
                      "a lock or a mark needs a browse option"}},
    .exclusions = {{MQGMO_UNLOCK,
                    ~(MQGMO_UNLOCK | MQGMO_NO_SYNCPOINT | MQGMO_FAIL_IF_QUIESCING |
                      property_options),
                    "MQGMO_UNLOCK returns no message, and takes no option for getting one"},
                   {mark_options, MQGMO_LOCK | group_options,
                    "marks go with neither MQGMO_LOCK nor the options for groups and segments"},
                   {MQGMO_UNMARKED_BROWSE_MSG, unmark_options,
                    "MQGMO_UNMARKED_BROWSE_MSG finds no message to unmark"}},
};

}  // namespace

Outcome<void> check_options(OpenOptions options) {
    if (!options.has(input_options | MQOO_BROWSE | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET)) {
        return refuse(Reason::options_error,
                      "an open must ask for input, browse, output, inquire or set");
    }
    return check(options, open_rules);
}

Outcome<void> check_options(CloseOptions options) {
    return check(options, close_rules);
}

Outcome<void> check_options(SubscribeOptions options) {
    if (!options.has(MQSO_CREATE | MQSO_RESUME | MQSO_ALTER)) {
        return refuse(Reason::options_error, "MQSUB needs MQSO_CREATE, MQSO_RESUME or MQSO_ALTER");
    }
    return check(options, subscribe_rules);
}

Outcome<void> check_options(PutOptions options) {
    return check(options, put_rules);
}

Outcome<void> check_options(GetOptions options) {
    return check(options, get_rules);
}

}  // namespace quoin::engine
