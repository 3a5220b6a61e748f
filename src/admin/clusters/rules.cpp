#include "admin/clusters/rules.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "base/names.hpp"

namespace quoin::admin::clusters {
namespace {

using objects::Definition;
using objects::Kind;

bool gives(const Definition& definition, objects::Selector selector) {
    return objects::find_attribute(definition.kind(), selector) != nullptr &&
           !definition.text(selector).empty();
}

bool names_a_cluster(const Definition& definition) {
    return gives(definition, MQCA_CLUSTER_NAME) || gives(definition, MQCA_CLUSTER_NAMELIST);
}

bool is_shared_local_queue(const Definition& definition) {
    return definition.kind() == Kind::local_queue && names_a_cluster(definition);
}

bool shares_transmission_queue(const Definition& definition) {
    return is_shared_local_queue(definition) && definition.integer(MQIA_USAGE) == MQUS_TRANSMISSION;
}

bool shares_dynamic_queue(const Definition& definition) {
    return is_shared_local_queue(definition) &&
           definition.integer(MQIA_DEFINITION_TYPE) != MQQDT_PREDEFINED;
}

bool shares_reserved_queue(const Definition& definition) {
    const std::string_view name = definition.name();
    return objects::family_of(definition.kind()) == objects::Family::queue &&
           names_a_cluster(definition) &&
           (name.starts_with("SYSTEM.CHANNEL.") || name.starts_with("SYSTEM.CLUSTER.") ||
            name.starts_with("SYSTEM.COMMAND."));
}

bool claims_channels_in_vain(const Definition& definition) {
    return gives(definition, MQCA_CLUS_CHL_NAME) &&
           definition.integer(MQIA_USAGE) != MQUS_TRANSMISSION;
}

bool has_bad_channel_pattern(const Definition& definition) {
    if (!gives(definition, MQCA_CLUS_CHL_NAME)) {
        return false;
    }
    std::string pattern{definition.text(MQCA_CLUS_CHL_NAME)};
    std::ranges::replace(pattern, '*', 'A');
    return !is_valid_name(pattern);
}

bool defaults_to_cluster_queue(const Definition& definition) {
    return gives(definition, MQCA_DEF_XMIT_Q_NAME) &&
           definition.text(MQCA_DEF_XMIT_Q_NAME) == "SYSTEM.CLUSTER.TRANSMIT.QUEUE";
}

struct DefinitionRule {
    bool (*is_broken_by)(const Definition&);
    Cause cause;
    std::string_view explanation;
};

constexpr DefinitionRule definition_rules[] = {
    {shares_reserved_queue, Cause::not_for_sharing,
     "A SYSTEM.CHANNEL, SYSTEM.CLUSTER or SYSTEM.COMMAND queue cannot be shared in a cluster."},
    {shares_transmission_queue, Cause::not_for_sharing,
     "A queue with USAGE(XMITQ) cannot be shared in a cluster."},
    {shares_dynamic_queue, Cause::not_for_sharing,
     "A dynamic queue cannot be shared in a cluster."},
    {claims_channels_in_vain, Cause::not_transmission_queue,
     "CLCHNAME is only for a queue with USAGE(XMITQ)."},
    {has_bad_channel_pattern, Cause::bad_name,
     "CLCHNAME takes the name of a channel, in which * stands for any letters."},
    {defaults_to_cluster_queue, Cause::bad_default_transmission_queue,
     "SYSTEM.CLUSTER.TRANSMIT.QUEUE is only for the messages that a cluster routes."},
};

}  // namespace

Attempt<void> check_definition(const Definition& definition, const Definition* old) {
    for (const auto& [is_broken_by, cause, explanation] : definition_rules) {
        if (is_broken_by(definition) && (old == nullptr || !is_broken_by(*old))) {
            return failure(cause, {}, std::string{explanation});
        }
    }
    return {};
}

std::vector<std::string> omissions_of(const Definition& channel) {
    const Kind kind = channel.kind();
    const bool is_sender = kind == Kind::cluster_sender_channel;
    if ((!is_sender && kind != Kind::cluster_receiver_channel) ||
        channel.name() == objects::template_of(kind)) {
        return {};
    }
    std::vector<std::string> omissions;
    if (!names_a_cluster(channel)) {
        omissions.push_back(
            fmt::format("{} does nothing until it has a CLUSTER or a CLUSNL", channel.name()));
    }
    if (is_sender && !gives(channel, MQCACH_CONNECTION_NAME)) {
        omissions.push_back(fmt::format(
            "{} does nothing until its CONNAME says where a full repository is", channel.name()));
    }
    return omissions;
}

}  // namespace quoin::admin::clusters
