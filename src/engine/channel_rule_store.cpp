#include "engine/channel_rule_store.hpp"

#include <charconv>
#include <utility>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/core.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using security::ChannelRule;

constexpr std::string_view rule_prefix = "channel-rule/";
/// It is there once the default records have been given, so that one that is removed stays so.
constexpr std::string_view defaults_key = "channel-rule-defaults";

std::string key_of(std::uint64_t number) {
    return fmt::format("{}{}", rule_prefix, number);
}

/// The TYPE, as an i32, and then the definition, whose own stored form leaves that out.
Bytes encode(const Definition& definition) {
    Bytes stored;
    Encoder{stored}.put(definition.integer(MQIACF_CHLAUTH_TYPE));
    definition.encode(stored);
    return stored;
}

Result<ChannelRule> decode_rule(ByteView stored) {
    Decoder decoder{stored};
    const auto type = decoder.read<std::int32_t>();
    return Definition::decode(decoder.rest()).and_then([&](Definition definition) {
        if (definition.kind() == objects::Kind::channel_rule) {
            definition.set(MQIACF_CHLAUTH_TYPE, type);
        }
        return ChannelRule::from(std::move(definition));
    });
}

}  // namespace

Result<void> ChannelRuleStore::load() {
    Result<void> loaded;
    bool has_had_defaults = false;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        has_had_defaults |= key == defaults_key;
        if (loaded && key.starts_with(rule_prefix)) {
            loaded =
                load_rule(key.substr(rule_prefix.size()), value).map_error([&](const Error& error) {
                    return Error{fmt::format("cannot read the stored {}: {}", key, error.message)};
                });
        }
    });
    if (loaded && !has_had_defaults) {
        store::Transaction transaction;
        for (Definition& definition : security::default_channel_rules()) {
            save_in(transaction, std::move(definition));
        }
        transaction.define(defaults_key, bytes_of("1"));
        core_.directory.commit(transaction);
    }
    return loaded;
}

Result<void> ChannelRuleStore::load_rule(std::string_view number, ByteView stored) {
    std::uint64_t value = 0;
    if (std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc{}) {
        return fail("it has no number");
    }
    return decode_rule(stored).map([&](const ChannelRule& rule) {
        last_number_ = std::max(last_number_, value);
        numbers_[rule.key()] = value;
        book_.add(rule);
    });
}

Outcome<void> ChannelRuleStore::save(const ChannelRule& rule) {
    const bool is_new = !numbers_.contains(rule.key());
    return (is_new ? core_.check_room_for_object() : Outcome<void>{}).map([&] {
        store::Transaction transaction;
        save_in(transaction, rule.definition());
        core_.directory.commit(transaction);
    });
}

void ChannelRuleStore::save_in(store::Transaction& transaction, Definition definition) {
    const WallTime now = core_.runtime.wall_time();
    definition.set(MQCA_ALTERATION_DATE, attribute_date(now));
    definition.set(MQCA_ALTERATION_TIME, attribute_time(now));
    const Bytes stored = encode(definition);
    const ChannelRule rule = ChannelRule::from(std::move(definition)).value();
    std::uint64_t& number = numbers_[rule.key()];
    if (number == 0) {
        number = ++last_number_;
    }
    transaction.define(key_of(number), stored);
    book_.add(rule);
}

void ChannelRuleStore::erase(std::span<const ChannelRule::Key> keys) {
    store::Transaction transaction;
    for (const ChannelRule::Key& key : keys) {
        transaction.undefine(key_of(numbers_.extract(key).mapped()));
        book_.remove(key);
    }
    core_.directory.commit(transaction);
}

const security::RuleBook* rules_in_force(const QueueManager& queue_manager) {
    return queue_manager.definition().integer(MQIA_CHLAUTH_RECORDS) == MQCHLA_ENABLED
               ? &queue_manager.channel_rules().book()
               : nullptr;
}

security::Request screen(const QueueManager& queue_manager, security::Candidate candidate,
                         Callback<security::Verdict> done) {
    const std::int32_t names = queue_manager.definition().integer(MQIA_REVERSE_DNS_LOOKUP);
    return security::screen({.login_rules = queue_manager.login_rules(),
                             .book = rules_in_force(queue_manager),
                             .finds_host_names = names == MQRDNS_ENABLED,
                             .accounts = queue_manager.accounts()},
                            std::move(candidate), std::move(done));
}

}  // namespace quoin::engine
