#include "engine/clustering/declarations.hpp"

#include <algorithm>
#include <map>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using cluster::Attributes;
using cluster::ClusterName;
using cluster::Subject;
using objects::Definition;
using objects::Family;
using objects::Kind;

std::int32_t cluster_type_of(const Definition& queue) {
    if (queue.kind() == Kind::remote_queue) {
        return queue.text(MQCA_REMOTE_Q_NAME).empty() ? MQCQT_Q_MGR_ALIAS : MQCQT_REMOTE_Q;
    }
    return queue.kind() == Kind::alias_queue ? MQCQT_ALIAS_Q : MQCQT_LOCAL_Q;
}

Attributes attributes_of_queue(const Definition& queue) {
    Attributes attributes = Attributes::of(
        queue, {MQCA_Q_DESC, MQIA_INHIBIT_PUT, MQIA_DEF_PERSISTENCE, MQIA_DEF_PRIORITY,
                MQIA_DEF_PUT_RESPONSE_TYPE, MQIA_DEF_BIND, MQIA_CLWL_Q_RANK, MQIA_CLWL_Q_PRIORITY,
                MQCA_ALTERATION_DATE, MQCA_ALTERATION_TIME});
    attributes.set(MQIA_CLUSTER_Q_TYPE, cluster_type_of(queue));
    return attributes;
}

bool can_be_shared(const Definition& queue) {
    return !is_temporary(queue) &&
           (queue.kind() != Kind::local_queue || queue.integer(MQIA_USAGE) == MQUS_NORMAL);
}

const Definition* find_sender(const Core& core, const ChannelName& channel) {
    const Definition* found = core.directory.find(Family::channel, channel.view());
    return found != nullptr && found->kind() == Kind::cluster_sender_channel ? found : nullptr;
}

}  // namespace

void Declarations::load() {
    is_concerned_ = !core_.clusters->repositories.all().empty();
    for (const std::string_view name : core_.directory.names(Family::channel, {})) {
        is_concerned_ =
            is_concerned_ || names_a_cluster(*core_.directory.find(Family::channel, name));
    }
    is_all_due_ = is_concerned_;
}

void Declarations::note(const Definition& definition) {
    const Family family = objects::family_of(definition.kind());
    is_concerned_ = is_concerned_ || (family == Family::channel && names_a_cluster(definition));
    if (!is_concerned_) {
        return;
    }
    Clusters& clusters = *core_.clusters;
    if (family == Family::queue_manager || family == Family::namelist ||
        (family == Family::channel && names_a_cluster(definition))) {
        is_all_due_ = true;
    } else if (family == Family::topic) {
        are_topics_due_ = true;
    } else if (family == Family::queue && names_a_cluster(definition)) {
        changed_queues_.emplace(definition.name());
    } else if (family == Family::channel || (definition.kind() == Kind::local_queue &&
                                             definition.integer(MQIA_USAGE) == MQUS_TRANSMISSION)) {
        clusters.lanes.note_change();
    } else {
        return;
    }
    clusters.stir();
}

void Declarations::use_address(std::string host, std::int32_t port) {
    host_ = std::move(host);
    port_ = port;
    if (is_concerned_) {
        is_all_due_ = true;
        core_.clusters->stir();
    }
}

void Declarations::bring_up_to_date() {
    if (std::exchange(is_all_due_, false)) {
        take_roles();
        declare_channels();
        review_introductions();
        for (std::string& name : core_.clusters->repositories.declared(Subject::queue)) {
            changed_queues_.insert(std::move(name));
        }
        for (const auto& [name, queue] : core_.directory.queues()) {
            if (names_a_cluster(queue->definition)) {
                changed_queues_.insert(name);
            }
        }
        are_topics_due_ = true;
        core_.clusters->lanes.note_change();
    }
    declare_changed_queues();
    if (std::exchange(are_topics_due_, false)) {
        core_.topics->cluster.declare_all();
    }
}

void Declarations::take_roles() {
    Repositories& repositories = core_.clusters->repositories;
    std::set<ClusterName> joined;
    for (const std::string_view name : core_.directory.names(Family::channel, {})) {
        const Definition& channel = *core_.directory.find(Family::channel, name);
        for (const ClusterName& cluster : repositories.clusters_of(channel)) {
            repositories.open(cluster);
            if (channel.kind() == Kind::cluster_receiver_channel) {
                joined.insert(cluster);
            }
        }
    }
    const std::vector<ClusterName> full = repositories.clusters_of(core_.directory.queue_manager());
    for (auto& [cluster, repository] : repositories.all()) {
        repository.set_role(joined.contains(cluster), std::ranges::count(full, cluster) > 0);
    }
}

void Declarations::declare_channels() {
    Repositories& repositories = core_.clusters->repositories;
    const auto find_receiver = [&](std::string_view name) {
        const Definition* found = core_.directory.find(Family::channel, name);
        return found != nullptr && found->kind() == Kind::cluster_receiver_channel ? found
                                                                                   : nullptr;
    };
    for (const std::string_view name : core_.directory.names(Family::channel, {})) {
        if (const Definition* channel = find_receiver(name)) {
            repositories.declare(Subject::channel, name, repositories.clusters_of(*channel),
                                 attributes_of_channel(*channel));
        }
    }
    for (const std::string& name : repositories.declared(Subject::channel)) {
        if (find_receiver(name) == nullptr) {
            repositories.declare(Subject::channel, name, {}, {});
        }
    }
}

Attributes Declarations::attributes_of_channel(const Definition& channel) const {
    Attributes attributes = Attributes::of(channel);
    // These mean something only on this machine.
    attributes.erase(MQCACH_MCA_USER_ID);
    attributes.erase(MQCA_CERT_LABEL);
    attributes.set(MQCACH_CONNECTION_NAME, address_for(channel));
    attributes.set(MQCA_VERSION, core_.directory.queue_manager().value(MQCA_VERSION));
    return attributes;
}

std::string Declarations::address_for(const Definition& channel) const {
    const std::string_view given = channel.text(MQCACH_CONNECTION_NAME);
    if (!given.empty() && !given.starts_with('(')) {
        return std::string{given};
    }
    if (!host_.empty()) {
        return given.empty() ? fmt::format("{}({})", host_, port_) : host_ + std::string{given};
    }
    // Until the listeners have started, the address is taken to be what it last was.
    for (const auto& [cluster, repository] : core_.clusters->repositories.all()) {
        for (const cluster::Entry* own : repository.table().channels_of(core_.name)) {
            if (own->record.key.name == channel.name()) {
                return std::string{own->record.attributes.text(MQCACH_CONNECTION_NAME)};
            }
        }
    }
    return std::string{given};
}

void Declarations::introduce(const ChannelName& channel, const QueueManagerName& partner) {
    Repositories& repositories = core_.clusters->repositories;
    if (const Definition* sender = find_sender(core_, channel)) {
        for (const ClusterName& cluster : repositories.clusters_of(*sender)) {
            repositories.open(cluster).introduce(
                channel, {std::string{sender->text(MQCACH_CONNECTION_NAME)}, partner});
        }
    }
}

/// One lapses with its channel or its CONNAME, and holds for any cluster that the channel gains.
void Declarations::review_introductions() {
    Repositories& repositories = core_.clusters->repositories;
    std::map<ChannelName, QueueManagerName> valid;
    for (auto& [cluster, repository] : repositories.all()) {
        for (const auto& [channel, introduction] : std::map{repository.standing().introductions}) {
            const Definition* sender = find_sender(core_, channel);
            if (sender != nullptr &&
                sender->text(MQCACH_CONNECTION_NAME) == introduction.connection_name &&
                std::ranges::count(repositories.clusters_of(*sender), cluster) > 0) {
                valid.emplace(channel, introduction.partner);
            } else {
                repository.forget_introduction(channel);
            }
        }
    }
    for (const auto& [channel, partner] : valid) {
        introduce(channel, partner);
    }
}

void Declarations::declare_changed_queues() {
    while (!changed_queues_.empty()) {
        declare_queue(changed_queues_.extract(changed_queues_.begin()).value());
    }
}

void Declarations::declare_queue(std::string_view name) {
    Repositories& repositories = core_.clusters->repositories;
    const QueueReference queue = core_.directory.find_queue(name);
    if (queue && can_be_shared(queue->definition)) {
        repositories.declare(Subject::queue, name, repositories.clusters_of(queue->definition),
                             attributes_of_queue(queue->definition));
    } else {
        repositories.declare(Subject::queue, name, {}, {});
    }
}

}  // namespace quoin::engine
