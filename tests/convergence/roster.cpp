#include "tests/convergence/roster.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::simulation {
namespace {

using cluster::Subject;

/// Under each name, `OWNER DESCR`. Channels go by their owners' names.
using Facts = std::map<std::string, std::set<std::string>>;

struct Picture {
    Facts channels;
    Facts queues;
    Facts topics;
};

std::string channel_fact(std::string_view description, bool is_full, bool is_suspended) {
    return fmt::format("{}{}{}", description, is_full ? " full" : "",
                       is_suspended ? " suspended" : "");
}

std::string object_fact(std::string_view owner, std::string_view description) {
    return fmt::format("{} {}", owner, description);
}

Picture as_defined(const std::deque<Resident>& residents) {
    Picture picture;
    for (const Resident& resident : residents) {
        if (!resident.is_joined) {
            continue;
        }
        const std::string& host = resident.node.host;
        picture.channels[host].insert(
            channel_fact(resident.receiver, resident.is_full, resident.is_suspended));
        for (const auto& [name, description] : resident.queues) {
            picture.queues[name].insert(object_fact(host, description));
        }
        for (const auto& [name, description] : resident.topics) {
            picture.topics[name].insert(object_fact(host, description));
        }
    }
    return picture;
}

/// What a superseded queue manager has left behind takes no part in routing, and so none here.
Picture as_held(const Node& node) {
    Picture picture;
    for (const Subject subject : {Subject::channel, Subject::queue, Subject::topic}) {
        for (const engine::KnownRecord& held : node.queue_manager().clusters().records(subject)) {
            const cluster::Record& record = held.record;
            const std::string owner{record.key.owner.name.view()};
            if (held.is_superseded) {
                continue;
            }
            if (subject == Subject::channel) {
                picture.channels[owner].insert(channel_fact(record.attributes.text(MQCACH_DESC),
                                                            record.is_of_full_repository(),
                                                            record.is_of_suspended_member()));
            } else if (subject == Subject::queue) {
                picture.queues[record.key.name].insert(
                    object_fact(owner, record.attributes.text(MQCA_Q_DESC)));
            } else {
                picture.topics[record.key.name].insert(
                    object_fact(owner, record.attributes.text(MQCA_TOPIC_DESC)));
            }
        }
    }
    return picture;
}

/// Takes out of the whole picture what is no concern of a partial repository's.
void narrow(Picture& wanted, const Picture& held, const Resident& resident) {
    const auto is_own = [&](const std::string& fact) {
        return fact.starts_with(resident.node.host + ' ');
    };
    std::set<std::string> owners{resident.node.host};
    for (auto& [name, facts] : wanted.queues) {
        const bool has_heard = resident.mentioned.contains(name) && held.queues.contains(name) &&
                               !std::ranges::all_of(held.queues.at(name), is_own);
        if (!resident.used.contains(name) && !has_heard) {
            std::erase_if(facts, std::not_fn(is_own));
        }
        for (const std::string& fact : facts) {
            owners.insert(fact.substr(0, fact.find(' ')));
        }
    }
    std::erase_if(wanted.queues, [](const auto& entry) { return entry.second.empty(); });
    // It may know the way to others too, so long as what it knows is true.
    std::erase_if(wanted.channels, [&](const auto& entry) {
        return !owners.contains(entry.first) && !held.channels.contains(entry.first) &&
               entry.second.begin()->find(" full") == std::string::npos;
    });
}

std::string first_missing(const Facts& from, const Facts& among) {
    for (const auto& [name, facts] : among) {
        for (const std::string& fact : facts) {
            if (const auto found = from.find(name);
                found == from.end() || !found->second.contains(fact)) {
                return fmt::format("{} ({})", name, fact);
            }
        }
    }
    return {};
}

std::string difference(const Picture& held, const Picture& wanted) {
    for (const auto facts : {&Picture::channels, &Picture::queues, &Picture::topics}) {
        if (const std::string fact = first_missing(held.*facts, wanted.*facts); !fact.empty()) {
            return "lacks " + fact;
        }
        if (const std::string fact = first_missing(wanted.*facts, held.*facts); !fact.empty()) {
            return "wrongly holds " + fact;
        }
    }
    return {};
}

}  // namespace

std::string Resident::id() const {
    return std::string{node.queue_manager().definition().text(MQCA_Q_MGR_IDENTIFIER)};
}

std::string find_discord(const std::deque<Resident>& residents) {
    const Picture whole = as_defined(residents);
    for (const Resident& resident : residents) {
        if (!resident.is_joined) {
            continue;
        }
        const Picture held = as_held(resident.node);
        Picture wanted = whole;
        if (!resident.is_full) {
            narrow(wanted, held, resident);
        }
        if (const std::string fault = difference(held, wanted); !fault.empty()) {
            return resident.node.host + ' ' + fault;
        }
    }
    return {};
}

}  // namespace quoin::simulation
