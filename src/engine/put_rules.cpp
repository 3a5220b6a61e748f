#include "engine/put_rules.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include <fmt/core.h>

#include "engine/expiry.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Kind;

/// What stands for "no cap of my own".
std::int32_t unset_for(const Definition& definition) {
    return definition.kind() == Kind::topic ? MQCEX_AS_PARENT : MQCEX_NOLIMIT;
}

/// Nothing if it is malformed. Before it was an attribute, this was the only way to give it.
std::optional<std::int32_t> custom_cap_in(const Definition& definition) {
    constexpr std::string_view opening = "CAPEXPRY(";
    std::string custom;
    for (const char letter : definition.text(MQCA_CUSTOM)) {
        if (letter != ' ') {
            custom +=
                letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        }
    }
    const std::size_t start = custom.find(opening);
    if (start == std::string::npos) {
        return unset_for(definition);
    }
    std::string_view value = std::string_view{custom}.substr(start + opening.size());
    value = value.substr(0, value.find(')'));
    if (value == "NOLIMIT") {
        return MQCEX_NOLIMIT;
    }
    if (value == "ASPARENT" && definition.kind() == Kind::topic) {
        return MQCEX_AS_PARENT;
    }
    std::int32_t tenths = 0;
    const char* end = std::from_chars(value.begin(), value.end(), tenths).ptr;
    const bool is_valid = end == value.end() && tenths > 0 && tenths <= longest_expiry;
    return is_valid ? std::optional{tenths} : std::nullopt;
}

}  // namespace

std::int32_t expiry_cap_in(const Definition& definition) {
    static_assert(MQCEX_AS_PARENT < MQCEX_NOLIMIT && MQCEX_NOLIMIT < 0);
    const std::int32_t own = definition.integer(MQIA_CAP_EXPIRY);
    const std::int32_t custom = custom_cap_in(definition).value_or(own);
    return own > 0 && custom > 0 ? std::min(own, custom) : std::max(own, custom);
}

Outcome<void> check_custom(const Definition& definition) {
    if (custom_cap_in(definition)) {
        return {};
    }
    return refuse(
        Reason::expiry_error,
        fmt::format("the CAPEXPRY in CUSTOM must be NOLIMIT{}, or from 1 to {} tenths of "
                    "a second",
                    definition.kind() == Kind::topic ? ", ASPARENT" : "", longest_expiry));
}

PutRules put_rules_of(const Definition& queue) {
    PutRules rules;
    if (const std::int32_t cap = expiry_cap_in(queue); cap > 0) {
        rules.expiry_cap = cap;
    }
    if (queue.kind() == Kind::local_queue) {
        rules.streams = !queue.text(MQCA_STREAM_QUEUE_NAME).empty();
        if (const std::int64_t size = queue.integer(MQIA_MAX_Q_FILE_SIZE); size != MQQFS_DEFAULT) {
            rules.byte_limit = size * 1024 * 1024;
        }
    }
    return rules;
}

std::optional<std::int32_t> expiry_cap_of(const Handle& handle) {
    std::int32_t lowest = MQEI_UNLIMITED;
    const auto pass = [&](const QueueReference& queue) {
        lowest = queue ? capped(lowest, queue->put_rules.expiry_cap) : lowest;
    };
    pass(handle.named());
    std::ranges::for_each(handle.waypoints(), pass);
    pass(handle.target());
    return lowest == MQEI_UNLIMITED ? std::nullopt : std::optional{lowest};
}

Outcome<void> check_delay_within(std::optional<std::int32_t> cap, std::chrono::milliseconds delay) {
    if (cap && delay >= Tenths{*cap}) {
        return refuse(
            Reason::expiry_error,
            fmt::format("the delivery delay is {} ms, and the message would expire first, "
                        "by CAPEXPRY({})",
                        delay.count(), *cap));
    }
    return {};
}

}  // namespace quoin::engine
