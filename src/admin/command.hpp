// An administrative command, apart from how it was spelled, and the ways in which one can fail.
// Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tl/expected.hpp>

#include "admin/authority_commands.hpp"
#include "objects/attribute.hpp"
#include "objects/value.hpp"

namespace quoin::admin {

/// The objects that a command is about.
struct Subject {
    objects::Family family = objects::Family::queue_manager;
    /// Any kind of the family, if unset. Define and Alter always have one.
    std::optional<objects::Kind> kind;
    /// Empty for the queue manager. Only a Display's may be generic, by ending in `*`.
    std::string name;
    /// A subscription's SUBID, which may be given in place of its name.
    std::optional<std::string> identifier;
};

struct Assignment {
    objects::Selector selector;
    objects::Value value;
};

/// Attributes that are not assigned come from `like`, or else from the kind's SYSTEM template.
struct Define {
    Subject subject;
    std::vector<Assignment> assignments;
    std::optional<std::string> like;
    bool replace = false;
    /// Succeeds, and changes nothing, if there is such an object already.
    bool if_absent = false;
    /// As in `DEFINE CLUSSDR(name)`, which may leave its CONNAME for later.
    bool is_shorthand = false;
};

/// What is done with the items of a list of texts that is assigned.
enum class ListChange : std::uint8_t { replace, add, remove };

struct Alter {
    Subject subject;
    std::vector<Assignment> assignments;
    bool force = false;
    ListChange lists = ListChange::replace;
};

struct Delete {
    Subject subject;
    bool purge = false;
    /// Succeeds even if there is no such object.
    bool if_present = false;
    /// Leaves its authority records, for a later object of the same name.
    bool keeps_authority = false;
};

enum class Comparison : std::uint8_t {
    less,
    greater,
    equal,
    not_equal,
    not_greater,
    not_less,
    like,
    not_like,
    // These ask about the items of a list.
    contains,
    excludes,
    contains_like,
    excludes_like,
};

/// An object that lacks the attribute never passes.
struct Filter {
    /// Unset for an attribute that only kinds which Quoin lacks have.
    std::optional<objects::Selector> selector;
    Comparison comparison = Comparison::equal;
    /// For the comparisons named `like`, a final `*` matches any ending.
    std::variant<std::int32_t, std::string> operand;
};

struct Display {
    Subject subject;
    std::vector<Filter> filters;
    /// Besides the name and type, which are always shown.
    std::vector<objects::Selector> attributes;
    bool all_attributes = false;
    /// Shows a subscription's own TOPICSTR, without that of its TOPICOBJ in front.
    bool as_defined = false;
    /// OPENTYPE: only the handles of a queue that have one of these MQOO_ bits, unless it is 0.
    std::int32_t open_options = 0;
    /// The channel status that outlasts a restart, in place of the current one.
    bool is_saved = false;
    /// CLUSINFO: the queues or topics that the repositories hold, besides those defined here.
    bool includes_cluster = false;
};

/// Lists the conditions for triggering a local queue. IBM MQ has no such command.
struct ExplainTriggering {
    Subject subject;
};

/// Says where a put to a queue would go, and why. IBM MQ has no such command.
struct ExplainRoute {
    Subject subject;
    /// As in an MQOD. It may be empty.
    std::string queue_manager = {};
};

/// SUSPEND and RESUME QMGR, and REFRESH and RESET CLUSTER.
struct TendCluster {
    enum class Action : std::uint8_t { suspend, resume, refresh, expel };

    Action action = Action::suspend;
    /// A refresh takes `*` for all.
    std::string cluster = {};
    /// In place of the cluster, to suspend or resume.
    std::string namelist = {};
    /// MODE(FORCE).
    bool is_forced = false;
    /// REPOS(YES).
    bool forgets_repositories = false;
    /// One of these two says whom to expel.
    std::string member_name = {};
    std::string member_identifier = {};
    bool removes_queues = false;
};

/// Discards the messages of a local queue, or the retained publications of some topics.
struct Clear {
    Subject subject;
};

/// Acts on a listener, service, channel or connection. A connection is named by the subject's
/// `identifier`: the digits of CONN, after those of any EXTCONN.
struct Control {
    enum class Action : std::uint8_t { start, stop, ping, reset, resolve, purge };
    enum class Mode : std::uint8_t { quiesce, force, terminate };

    Action action = Action::start;
    Subject subject;
    /// Succeeds if it is already started, or stopped.
    bool ignores_state = false;

    // For channels.
    Mode mode = Mode::quiesce;
    /// STATUS(INACTIVE): it may start again by itself.
    bool leaves_inactive = false;
    /// If not empty, only the instances with this partner are stopped.
    std::string connection_name = {};
    std::string queue_manager_name = {};
    std::int32_t sequence_number = 1;
    /// RESOLVE's ACTION(COMMIT).
    bool commits = false;
    /// PING's DATALEN.
    std::int32_t data_length = 16;
};

/// Housekeeping that scripts ask of IBM MQ. Of it, Quoin has only a channel initiator to start.
struct Maintain {
    enum class Task : std::uint8_t {
        refresh_configuration_events,
        refresh_proxy_subscriptions,
        reset_statistics,
        start_channel_initiator,
    };

    Task task;
    /// The channel initiator's. Blank for the usual one.
    std::string initiation_queue = {};
};

/// Changes the channel authentication records.
struct SetChannelRule {
    enum class Action : std::uint8_t { add, replace, remove, remove_all };

    /// A channel's name, which may have asterisks anywhere.
    std::string profile;
    /// An MQCAUT_ constant.
    std::int32_t type = 0;
    Action action = Action::add;
    std::vector<Assignment> assignments = {};
};

struct DisplayChannelRules {
    /// Whether the asterisks of the name asked for are wildcards, nobody's are, or everybody's.
    enum class Match : std::uint8_t { generic, exact, all };

    Display display = {};
    Match match = Match::generic;
    /// An MQCAUT_ constant. Any, if unset.
    std::optional<std::int32_t> type = {};
};

/// Finds the record that a connection would meet: MATCH(RUNCHECK).
struct CheckChannelRules {
    std::string channel;
    std::string address = {};
    /// One of these two is set: the partner is a client, or a queue manager.
    std::optional<std::string> user = {};
    std::optional<std::string> queue_manager = {};
    /// Of its certificate. Blank if it has none.
    std::string subject = {};
    std::string issuer = {};
    /// Says which attributes of the record to show.
    Display display = {};
};

struct Ping {};

struct RefreshSecurity {
    enum class Type : std::uint8_t { authorities, login_rules, tls };

    Type type = Type::authorities;
};

/// A command that IBM MQ has and Quoin does not. It always fails.
struct Unsupported {
    /// Such as `DEFINE SERVICE`.
    std::string feature;
};

using Command =
    std::variant<Define, Alter, Delete, Display, ExplainTriggering, ExplainRoute, TendCluster,
                 Clear, Control, Maintain, Ping, RefreshSecurity, AuthorityCommand, SetChannelRule,
                 DisplayChannelRules, CheckChannelRules, Unsupported>;

enum class Cause : std::uint8_t {
    not_found,
    no_authority_record,
    not_authorized,
    already_exists,
    wrong_type,
    in_use,
    not_empty,
    bad_name,
    text_too_long,
    bad_value,
    bad_cipher,
    no_connection_name,
    // These are about what is running. Each has a reason code of its own in PCF.
    listener_running,
    listener_stopped,
    listener_failed,
    service_running,
    service_stopped,
    no_start_command,
    no_stop_command,
    program_failed,
    channel_inactive,
    /// What a message channel says for itself: see Failure::message_number.
    message_channel,
    no_channel_status,
    no_queue_status,
    no_connection,
    // And these are about channel authentication records.
    no_rule,
    rule_exists,
    bad_profile,
    bad_address,
    overlapping_range,
    not_for_rule_type,
    not_for_rule_action,
    not_for_user_source,
    generic_in_check,
    no_channel,
    // And these about clusters.
    cluster_conflict,
    repository_conflict,
    not_for_sharing,
    not_transmission_queue,
    bad_default_transmission_queue,
    /// The command is only for a full repository, or only for a partial one.
    wrong_repository,
    unsupported,
    /// The queue manager itself is in trouble, as when its disk is full.
    queue_manager,
};

struct Failure {
    Cause cause;
    /// The name that was not found, or the feature that is not supported.
    std::string about;
    /// Which rule applied, and what would get past it. It may be empty.
    std::string explanation;
    /// For Cause::message_channel, IBM's: 9514 for AMQ9514E. `about` is then the message's text.
    int message_number = 0;
};

template <typename T>
using Attempt = tl::expected<T, Failure>;

inline tl::unexpected<Failure> failure(Cause cause, std::string about,
                                       std::string explanation = {}) {
    return tl::unexpected<Failure>{Failure{cause, std::move(about), std::move(explanation)}};
}

}  // namespace quoin::admin
