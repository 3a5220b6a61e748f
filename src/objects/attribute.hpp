// The one table of object attributes. MQSC, MQINQ and MQSET all work from it.
// It is generated from spec/attributes.tsv and never changes, so any thread may read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace quoin::objects {

/// An attribute's number: an MQIA_, MQCA_, MQIACH_ or MQCACH_ constant.
using Selector = std::int32_t;

/// Quoin's own attributes take numbers from 1990 down, far above any that IBM has used.
inline constexpr Selector segment_selector = 1990;

/// Objects of one family share a set of names. The numbers are stored.
enum class Family : std::uint8_t {
    queue_manager = 1,
    queue = 2,
    channel = 3,
    process = 4,
    namelist = 5,
    topic = 6,
    subscription = 7,
    topic_status = 8,
    subscription_status = 9,
    authentication = 10,
    /// A CLNTCONN channel may have the name of another channel.
    client_channel = 11,
    listener = 12,
    service = 13,
    communication = 14,
    policy = 15,
    authority_record = 16,
    channel_rule = 17,
    queue_status = 18,
    channel_status = 19,
    connection = 20,
    queue_manager_status = 21,
    listener_status = 22,
    service_status = 23,
    application_status = 24,
    publishing_status = 25,
    cluster_member = 26,
    cluster_queue = 27,
    cluster_topic = 28,
};

/// Objects of one kind have the same attributes. The numbers are stored. spec/kinds.tsv has the
/// MQSC word of each.
enum class Kind : std::uint8_t {
    queue_manager = 1,
    local_queue = 2,
    alias_queue = 3,
    remote_queue = 4,
    model_queue = 5,
    server_connection_channel = 6,
    process = 7,
    namelist = 8,
    topic = 9,
    subscription = 10,
    // These four describe the present moment. They can only be displayed.
    topic_status = 11,
    subscriber_status = 12,
    publisher_status = 13,
    subscription_status = 14,
    password_authentication = 15,
    ldap_authentication = 16,
    revocation_list_source = 17,
    revocation_responder = 18,
    sender_channel = 19,
    server_channel = 20,
    receiver_channel = 21,
    requester_channel = 22,
    cluster_sender_channel = 23,
    cluster_receiver_channel = 24,
    amqp_channel = 25,
    mqtt_channel = 26,
    client_connection_channel = 27,
    listener = 28,
    service = 29,
    communication = 30,
    policy = 31,
    authority_record = 32,
    channel_rule = 33,
    // These describe the present moment too.
    queue_status = 34,
    handle_status = 35,
    channel_status = 36,
    connection = 37,
    connection_handle = 38,
    queue_manager_status = 39,
    listener_status = 40,
    service_status = 41,
    application_status = 42,
    publishing_status = 43,
    entity_authority = 44,
    authority_service = 45,
    // What a repository holds.
    cluster_member = 46,
    cluster_queue = 47,
    cluster_topic = 48,
    // The other two types of APSTATUS.
    application_share = 49,
    application_instance = 50,
    /// QMSTATUS TYPE(NATIVEHA).
    replica_status = 51,
};

std::span<const Kind> all_kinds();

Family family_of(Kind kind);

/// The kind's MQSC word, such as `QLOCAL`.
std::string_view keyword_of(Kind kind);

/// The SYSTEM object from which a new one takes its attributes. Empty if there is none.
std::string_view template_of(Kind kind);

enum class Type : std::uint8_t {
    /// A number in a range, or one of the attribute's words.
    integer,
    /// One of the attribute's words, held as its number.
    choice,
    /// A choice that MQSC writes as the bare word.
    flag,
    text,
    /// A text that is blank or could name an object.
    name,
    /// A text that is never shown.
    secret,
    choice_list,
    text_list,
    name_list,
    /// Bytes, held as a text of two upper-case digits for each.
    hexadecimal,
};

/// Who gives an attribute its value.
enum class Access : std::uint8_t {
    /// The object's name.
    name,
    /// Tells the kinds of a family apart.
    subtype,
    /// An administrator.
    settable,
    /// The queue manager, as with the date of the last change.
    automatic,
    /// The queue manager's state at this moment. Not stored.
    live,
    /// This release of Quoin. Not stored, so that an upgrade shows.
    fixed,
};

/// What a value does in this release.
enum class Effect : std::uint8_t {
    acts,
    /// It is for people and applications to read.
    informs,
    /// It tunes IBM's internals, or its accounting and statistics, and so changes nothing.
    stored,
    /// It changes nothing, because it belongs to a feature that Quoin lacks.
    dormant,
    /// It promises protection that Quoin lacks, so unless it is blank the object cannot be used.
    refuses,
    /// It cannot be set.
    reports,
};

/// A value's name in MQSC.
struct Word {
    std::string_view text;
    std::int32_t number;
};

/// A value as the tables hold it. The attribute's type says which member counts.
struct Literal {
    std::int32_t number = 0;
    std::string_view text;
};

struct Attribute {
    std::string_view keyword;
    Selector selector;
    /// The longest text, which is also the width of the field in an MQINQ or MQSET.
    std::size_t length;
    /// Whether MQINQ accepts the selector for this kind of object. Of the lists, only of names.
    bool inquirable;
    /// Whether MQSET does.
    bool settable_by_application;
    Type type;
    Access access;
    Effect effect;
    /// The range of an integer.
    std::int32_t minimum;
    std::int32_t maximum;
    std::span<const Word> words;
    Literal initial;

    /// The word is in upper case.
    [[nodiscard]] std::optional<std::int32_t> number_of(std::string_view word) const;
    [[nodiscard]] std::optional<std::string_view> word_of(std::int32_t number) const;
};

/// Whether IBM MQ lacks it.
bool is_quoins_own(const Attribute& attribute);

/// In the order of a display. The first is the object's name.
std::span<const Attribute> attributes_of(Kind kind);

/// Null if objects of this kind have no such attribute. Takes constant time.
const Attribute* find_attribute(Kind kind, Selector selector);

/// The same by MQSC keyword, in upper case. A flag is found by any of its words.
const Attribute* find_attribute(Kind kind, std::string_view keyword);

}  // namespace quoin::objects
