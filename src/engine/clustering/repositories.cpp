#include "engine/clustering/repositories.hpp"

#include <algorithm>
#include <set>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {

using cluster::ClusterName;
using cluster::Repository;

Result<void> Repositories::load() {
    Result<void> loaded;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (loaded && key.starts_with(cluster::State::key_prefix)) {
            loaded = open(cluster::State::cluster_in(key)).load(key, value);
        }
    });
    return loaded;
}

cluster::Member Repositories::self() const {
    return {core_.name,
            cluster::MemberId{core_.directory.queue_manager().text(MQCA_Q_MGR_IDENTIFIER)}};
}

Repository* Repositories::joined(const ClusterName& name) {
    const auto found = all_.find(name);
    return found != all_.end() && found->second.standing().is_member ? &found->second : nullptr;
}

bool Repositories::has_joined_any() const {
    return std::ranges::any_of(all_,
                               [](const auto& each) { return each.second.standing().is_member; });
}

Repository& Repositories::open(const ClusterName& name) {
    if (const auto found = all_.find(name); found != all_.end()) {
        return found->second;
    }
    const auto clock = [this] { return core_.runtime.wall_time(); };
    const auto observer = [this, name](const cluster::Record& record) {
        core_.clusters->note_record(name, record);
    };
    return all_.try_emplace(name, name, self(), clock, core_.diagnostics, observer).first->second;
}

std::vector<ClusterName> Repositories::clusters_of(const objects::Definition& definition) const {
    const bool is_manager = definition.kind() == objects::Kind::queue_manager;
    std::set<ClusterName> names{ClusterName{
        text_if_any(definition, is_manager ? MQCA_REPOSITORY_NAME : MQCA_CLUSTER_NAME)}};
    const std::string_view list_name =
        text_if_any(definition, is_manager ? MQCA_REPOSITORY_NAMELIST : MQCA_CLUSTER_NAMELIST);
    if (const auto* list = core_.directory.find(objects::Family::namelist, list_name)) {
        for (const std::string& name :
             std::get<std::vector<std::string>>(list->value(MQCA_NAMES))) {
            names.emplace(name);
        }
    }
    names.erase(ClusterName{});
    return {names.begin(), names.end()};
}

void Repositories::declare(cluster::Subject subject, std::string_view name,
                           std::span<const ClusterName> clusters,
                           const cluster::Attributes& attributes) {
    for (auto& [cluster, repository] : all_) {
        if (repository.standing().is_member && std::ranges::count(clusters, cluster) > 0) {
            repository.declare(subject, name, attributes);
        } else {
            repository.withdraw(subject, name);
        }
    }
}

std::vector<std::string> Repositories::declared(cluster::Subject subject) const {
    std::set<std::string> names;
    for (const auto& [cluster, repository] : all_) {
        const std::vector<std::string> its = repository.declared(subject);
        names.insert(its.begin(), its.end());
    }
    return {names.begin(), names.end()};
}

void Repositories::save_in(store::Transaction& transaction) {
    for (auto& [cluster, repository] : all_) {
        for (const auto& [key, value] : repository.take_writes()) {
            value ? transaction.define(key, *value) : transaction.undefine(key);
        }
    }
}

std::string_view text_if_any(const objects::Definition& definition, objects::Selector selector) {
    return objects::find_attribute(definition.kind(), selector) != nullptr
               ? definition.text(selector)
               : std::string_view{};
}

bool names_a_cluster(const objects::Definition& definition) {
    return !text_if_any(definition, MQCA_CLUSTER_NAME).empty() ||
           !text_if_any(definition, MQCA_CLUSTER_NAMELIST).empty();
}

}  // namespace quoin::engine
