#include "engine/topics/subscription.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/codec.hpp"

namespace quoin::engine {
namespace {

constexpr std::uint8_t stored_format = 1;
constexpr unsigned grouped_flag = 1;
constexpr unsigned shared_flag = 2;
constexpr unsigned only_new_flag = 4;

template <typename Binary>
Binary from_digits(std::string_view digits) {
    return Binary::from(bytes_of(absl::HexStringToBytes({digits.data(), digits.size()})));
}

}  // namespace

Outcome<Subscription> Subscription::make(objects::Definition definition, std::string topic_string) {
    const bool is_by_character = definition.integer(MQIACF_WILDCARD_SCHEMA) == MQWS_CHAR;
    Outcome<TopicPattern> pattern = TopicPattern::parse(
        std::move(topic_string), is_by_character ? Wildcards::characters : Wildcards::levels);
    if (!pattern) {
        return failure_of(pattern);
    }
    Subscription made{.definition = definition, .pattern = std::move(*pattern)};
    if (const std::string_view text = definition.text(MQCACF_SUB_SELECTOR);
        !message::Selector::is_blank(text)) {
        Outcome<message::Selector> selector = message::Selector::parse(text);
        if (!selector) {
            return failure_of(selector);
        }
        made.selector = std::move(*selector);
    }
    made.redefine(std::move(definition));
    return made;
}

void Subscription::redefine(objects::Definition changed) {
    definition = std::move(changed);
    definition.set(MQIACF_SELECTOR_TYPE, selector ? MQSELTYPE_STANDARD : MQSELTYPE_NONE);
    correlation_id = from_digits<CorrelationId>(definition.text(MQBACF_DESTINATION_CORREL_ID));
    identity = {UserName{definition.text(MQCACF_SUB_USER_ID)},
                from_digits<AccountingToken>(definition.text(MQBACF_ACCOUNTING_TOKEN)),
                ShortText<32>{definition.text(MQCACF_APPL_IDENTITY_DATA)}};
}

Bytes Subscription::encode() const {
    const unsigned flags = (manner.is_grouped ? grouped_flag : 0) |
                           (manner.is_shared ? shared_flag : 0) |
                           (manner.wants_only_new ? only_new_flag : 0);
    Bytes stored;
    Encoder{stored}(stored_format, std::int64_t{expires_at.time_since_epoch().count()},
                    static_cast<std::uint8_t>(flags), std::string_view{pattern.text()});
    definition.encode(stored);
    return stored;
}

Result<Subscription> Subscription::decode(ByteView stored) {
    Decoder decoder{stored};
    const auto format = decoder.read<std::uint8_t>();
    const WallTime expires_at{WallTime::duration{decoder.read<std::int64_t>()}};
    const auto flags = decoder.read<std::uint8_t>();
    const auto topic_string = decoder.read<std::string_view>();
    if (format != stored_format) {
        return fail(fmt::format("it has format {}, which may come from a newer release", format));
    }
    Result<objects::Definition> definition = objects::Definition::decode(decoder.rest());
    if (!definition || definition->kind() != objects::Kind::subscription) {
        return fail(definition ? "it is not a subscription" : definition.error().message);
    }
    Outcome<Subscription> made = make(std::move(*definition), std::string{topic_string});
    if (!made) {
        return fail(made.error().explanation);
    }
    made->expires_at = expires_at;
    made->manner = {(flags & grouped_flag) != 0, (flags & shared_flag) != 0,
                    (flags & only_new_flag) != 0};
    return std::move(*made);
}

bool Subscription::is_held_by(const ConnectionId& connection) const {
    return std::ranges::any_of(holders,
                               [&](const auto& holder) { return holder.second == connection; });
}

std::string Subscription::describe() const {
    return name().empty() ? fmt::format("the subscription with SUBID({})", id())
                          : fmt::format("subscription '{}'", name());
}

std::string subscription_time(WallTime time) {
    std::string text = attribute_time(time);
    std::ranges::replace(text, '.', ':');
    return text;
}

}  // namespace quoin::engine
