#include "admin/assignments.hpp"

#include <algorithm>
#include <utility>

#include <cmqcfc.h>
#include <fmt/core.h>

namespace quoin::admin {

using objects::Attribute;
using objects::Definition;
using objects::Kind;

Attempt<void> check_rivals(const Definition& definition) {
    for (const auto& [first, second] : {std::pair{MQCA_CLUSTER_NAME, MQCA_CLUSTER_NAMELIST},
                                        {MQCA_REPOSITORY_NAME, MQCA_REPOSITORY_NAMELIST}}) {
        const Attribute* one = objects::find_attribute(definition.kind(), first);
        const Attribute* other = objects::find_attribute(definition.kind(), second);
        if (one != nullptr && other != nullptr && !definition.text(first).empty() &&
            !definition.text(second).empty()) {
            return failure(
                first == MQCA_CLUSTER_NAME ? Cause::cluster_conflict : Cause::repository_conflict,
                {}, fmt::format("{} or {} must be blank.", one->keyword, other->keyword));
        }
    }
    return {};
}

Attempt<void> check_required(const Definition& pattern, std::span<const Assignment> assignments) {
    const Kind kind = pattern.kind();
    if (pattern.name() == objects::template_of(kind)) {
        return {};
    }
    const auto lacks = [&](objects::Selector selector) {
        return objects::find_attribute(kind, selector) != nullptr &&
               pattern.text(selector).empty() &&
               std::ranges::count(assignments, selector, &Assignment::selector) == 0;
    };
    // These two may wait to be called.
    const bool needs_partner =
        kind != Kind::server_channel && kind != Kind::cluster_receiver_channel;
    if (needs_partner && lacks(MQCACH_CONNECTION_NAME)) {
        return failure(Cause::no_connection_name, {},
                       "Say where its partner is, as in CONNAME('host(1414)').");
    }
    if (lacks(MQCACH_XMIT_Q_NAME)) {
        return failure(Cause::bad_value, {}, "Name the queue that it sends from in XMITQ.");
    }
    return {};
}

Attempt<std::vector<Assignment>> with_whole_lists(const Definition& existing, const Alter& alter) {
    using Texts = std::vector<std::string>;
    std::vector<Assignment> assignments = alter.assignments;
    for (auto& [selector, value] : assignments) {
        const auto* const given = std::get_if<Texts>(&value);
        if (given == nullptr || alter.lists == ListChange::replace) {
            continue;
        }
        Texts whole = std::get<Texts>(existing.value(selector));
        for (const std::string& item : *given) {
            std::erase(whole, item);
            if (alter.lists == ListChange::add) {
                whole.push_back(item);
            }
        }
        value = std::move(whole);
        const auto checked =
            objects::check_value(*objects::find_attribute(existing.kind(), selector), value);
        if (!checked) {
            return failure(Cause::bad_value, {}, checked.error().message + '.');
        }
    }
    return assignments;
}

}  // namespace quoin::admin
