#include "admin/clusters/records.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include <cmqcfc.h>

#include "admin/status/records.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::clusters {
namespace {

using engine::KnownRecord;
using objects::Definition;
using objects::Family;
using objects::Kind;
using status::Records;

/// What a record says of its object. Who owns it, and where, is never taken from its attributes.
Definition described(Kind kind, const KnownRecord& known) {
    const cluster::Key& key = known.record.key;
    Definition record{kind, kind == Kind::cluster_member ? key.owner.name.view() : key.name};
    known.record.attributes.apply_to(record);
    record.set(MQCA_CLUSTER_NAME, std::string{known.cluster.view()});
    record.set(MQCA_CLUSTER_Q_MGR_NAME, std::string{key.owner.name.view()});
    record.set(MQCA_Q_MGR_IDENTIFIER, std::string{key.owner.id.view()});
    status::set_moment(record, MQCA_CLUSTER_DATE, MQCA_CLUSTER_TIME, known.updated);
    return record;
}

Records shared_objects(const Context& context, cluster::Subject subject, Kind kind,
                       std::string_view pattern) {
    Records found;
    const std::string_view prefix = pattern.substr(0, pattern.find('*'));
    for (const KnownRecord& known : context.queue_manager.clusters().records(subject, prefix)) {
        if (matches(pattern, known.record.key.name)) {
            found.push_back(described(kind, known));
        }
    }
    return found;
}

/// Makes a record for each channel that leads to a member, this one included.
class Membership {
public:
    explicit Membership(const Context& context) : queue_manager_(context.queue_manager) {
        for (const Definition& instance : status::current_channels(context, "*")) {
            // A receiver has an instance for each partner, and runs if any of them does.
            std::int32_t& state = states_[ChannelName{instance.name()}];
            state = state == MQCHS_RUNNING ? state : instance.integer(MQIACH_CHANNEL_STATUS);
        }
    }

    [[nodiscard]] Records matching(std::string_view pattern) const {
        std::set<Way> unanswered = defined_senders();
        const std::set<Way> defined = unanswered;
        Records found;
        for (const auto& known : queue_manager_.clusters().records(cluster::Subject::channel)) {
            const Way way{known.cluster, ChannelName{known.record.key.name}};
            unanswered.erase(way);
            if (matches(pattern, known.record.key.owner.name.view())) {
                found.push_back(member(known, defined.contains(way)));
            }
        }
        for (const Way& way : unanswered) {
            if (Definition record = stand_in(way); matches(pattern, record.name())) {
                found.push_back(std::move(record));
            }
        }
        return found;
    }

private:
    using Way = std::pair<cluster::ClusterName, ChannelName>;

    [[nodiscard]] std::set<Way> defined_senders() const {
        std::set<Way> ways;
        for (const Definition& channel : queue_manager_.describe_all(Family::channel, {})) {
            if (channel.kind() == Kind::cluster_sender_channel &&
                channel.name() != objects::template_of(channel.kind())) {
                for (const auto& name : queue_manager_.clusters().clusters_of(channel)) {
                    ways.emplace(name, ChannelName{channel.name()});
                }
            }
        }
        return ways;
    }

    [[nodiscard]] Definition member(const KnownRecord& known, bool is_defined_here) const {
        const std::int32_t sender_type =
            is_defined_here ? MQQMDT_AUTO_EXP_CLUSTER_SENDER : MQQMDT_AUTO_CLUSTER_SENDER;
        Definition record = described(Kind::cluster_member, known);
        record.set(MQIACF_Q_MGR_DEFINITION_TYPE,
                   known.is_own ? MQQMDT_CLUSTER_RECEIVER : sender_type);
        set_channel(record, ChannelName{known.record.key.name});
        if (known.is_superseded) {
            // A channel of that name leads to its successor.
            record.set(MQIACH_CHANNEL_STATUS, MQCHS_INACTIVE);
        }
        return record;
    }

    /// For a CLUSSDR whose partner has not yet said who it is.
    [[nodiscard]] Definition stand_in(const Way& way) const {
        const auto& [cluster_name, channel] = way;
        const Definition& sender = *queue_manager_.stored(Family::channel, channel.view());
        const auto named = [&](std::string_view prefix) {
            const std::string_view address = sender.text(MQCACH_CONNECTION_NAME);
            return std::string{prefix}.append(address).substr(0, MQ_Q_MGR_NAME_LENGTH);
        };
        Definition record{Kind::cluster_member, named("SYSTEM.TEMPQMGR.")};
        cluster::Attributes::of(sender).apply_to(record);
        record.set(MQCA_Q_MGR_IDENTIFIER, named("SYSTEM.TEMPUUID."));
        record.set(MQCA_CLUSTER_NAME, std::string{cluster_name.view()});
        record.set(MQIACF_Q_MGR_DEFINITION_TYPE, MQQMDT_EXPLICIT_CLUSTER_SENDER);
        record.set(MQIACF_Q_MGR_TYPE, MQQMT_REPOSITORY);
        set_channel(record, channel);
        return record;
    }

    void set_channel(Definition& record, const ChannelName& channel) const {
        const auto state = states_.find(channel);
        const auto sender = queue_manager_.cluster_channels().sender(channel);
        record.set(MQCACH_CHANNEL_NAME, std::string{channel.view()});
        record.set(MQIACH_CHANNEL_STATUS, state != states_.end() ? state->second : MQCHS_INACTIVE);
        record.set(MQCA_XMIT_Q_NAME, std::string{sender ? sender->transmission_queue.view() : ""});
    }

    const engine::QueueManager& queue_manager_;
    std::map<ChannelName, std::int32_t> states_;
};

Records unordered_records(const Context& context, Family family, std::string_view pattern) {
    switch (family) {
        case Family::cluster_queue:
            return shared_objects(context, cluster::Subject::queue, Kind::cluster_queue, pattern);
        case Family::cluster_topic:
            return shared_objects(context, cluster::Subject::topic, Kind::cluster_topic, pattern);
        default:
            return Membership{context}.matching(pattern);
    }
}

}  // namespace

bool is_of_records(Family family) {
    return family == Family::cluster_member || family == Family::cluster_queue ||
           family == Family::cluster_topic;
}

Records records(const Context& context, Family family, std::string_view pattern) {
    Records found = unordered_records(context, family, pattern);
    std::ranges::sort(found, {}, [](const Definition& record) {
        const bool is_member = record.kind() == Kind::cluster_member;
        return std::tuple{record.name(), record.text(MQCA_CLUSTER_NAME),
                          record.text(MQCA_CLUSTER_Q_MGR_NAME), record.text(MQCA_Q_MGR_IDENTIFIER),
                          is_member ? record.text(MQCACH_CHANNEL_NAME) : std::string_view{}};
    });
    return found;
}

}  // namespace quoin::admin::clusters
