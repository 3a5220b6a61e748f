#include "admin/clusters/route.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "admin/authorization.hpp"
#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::clusters {
namespace {

using cluster::Candidate;
using cluster::Step;
using engine::RouteExplanation;
using Lines = std::vector<std::string>;

std::string_view verdict_on(const Candidate& candidate) {
    switch (candidate.removed_by) {
            // clang-format off
        case Step::superseded:       return "a newer queue manager has its name";
        case Step::no_channel:       return "no channel leads to it";
        case Step::channel_rank:     return "another channel has a higher CLWLRANK";
        case Step::queue_rank:       return "another instance has a higher CLWLRANK";
        case Step::put_inhibited:    return "it has PUT(DISABLED)";
        case Step::local_instance:   return "CLWLUSEQ(LOCAL) prefers the local instance";
        case Step::suspended:        return "its queue manager is suspended";
        case Step::network_priority: return "another channel to it has a higher NETPRTY";
        case Step::channel_priority: return "another channel has a higher CLWLPRTY";
        case Step::queue_priority:   return "another instance has a higher CLWLPRTY";
        case Step::recently_used:    return "CLWLMRUC keeps to channels that were used more lately";
        case Step::turn:             return "as good, but it is not its turn";
            // clang-format on
        case Step::channel_state:
            return candidate.health == cluster::Health::stopped ? "its channel is stopped"
                                                                : "its channel is retrying";
        case Step::none:
            break;
    }
    return "chosen";
}

std::string_view state_of(const Candidate& candidate) {
    if (candidate.is_local) {
        return "local";
    }
    if (candidate.removed_by == Step::no_channel || candidate.removed_by == Step::superseded) {
        return "-";
    }
    constexpr std::array states{"ready", "retrying", "stopped"};
    return states.at(static_cast<std::size_t>(candidate.health));
}

Lines cells_of(const Candidate& candidate) {
    return {std::string{candidate.member.name.view()},
            std::string{candidate.cluster.view()},
            std::string{candidate.channel.empty() ? "-" : candidate.channel.view()},
            std::string{state_of(candidate)},
            fmt::format("{}/{}", candidate.channel_rank, candidate.queue_rank),
            fmt::format("{}/{}", candidate.channel_priority, candidate.queue_priority),
            std::to_string(candidate.network_priority),
            std::to_string(candidate.weight),
            std::string{verdict_on(candidate)}};
}

void add_table(Lines& lines, std::span<const Candidate> candidates) {
    std::vector<Lines> rows{Lines{"MEMBER", "CLUSTER", "CHANNEL", "STATE", "RANK", "PRIORITY",
                                  "NETPRTY", "WEIGHT", "VERDICT"}};
    std::ranges::transform(candidates, std::back_inserter(rows), cells_of);
    std::vector<std::size_t> widths(rows.front().size());
    for (const Lines& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const Lines& row : rows) {
        std::string& line = lines.emplace_back();
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            line += fmt::format("{:<{}}  ", row[column], widths[column]);
        }
        line += row.back();
    }
}

std::string_view meaning_of_binding(std::int32_t binding) {
    switch (binding) {
        case MQBND_BIND_NOT_FIXED:
            return "DEFBIND(NOTFIXED): the choice is made for each message.";
        case MQBND_BIND_ON_GROUP:
            return "DEFBIND(GROUP): the choice is made for each group of messages.";
        default:
            return "DEFBIND(OPEN): the choice is made when the queue is opened.";
    }
}

std::string step_through(const engine::QueueManager& queue_manager, const QueueName& name) {
    const objects::Definition* queue = queue_manager.stored(objects::Family::queue, name.view());
    if (queue == nullptr) {
        return fmt::format("It passes {}.", name.view());
    }
    std::string text =
        fmt::format("It passes {}({})", objects::keyword_of(queue->kind()), name.view());
    for (const objects::Selector selector :
         {MQCA_BASE_OBJECT_NAME, MQCA_REMOTE_Q_NAME, MQCA_REMOTE_Q_MGR_NAME, MQCA_XMIT_Q_NAME}) {
        const objects::Attribute* attribute = objects::find_attribute(queue->kind(), selector);
        if (attribute != nullptr && !queue->text(selector).empty()) {
            text += fmt::format(" {}({})", attribute->keyword, queue->text(selector));
        }
    }
    return text + '.';
}

/// An open allows this, so the route does not tell of it.
std::optional<Refusal> find_inhibition(const engine::QueueManager& queue_manager,
                                       const RouteExplanation& route) {
    std::vector<QueueName> names = route.passed;
    names.push_back(route.queue);
    for (const QueueName& name : names) {
        const objects::Definition* queue =
            queue_manager.stored(objects::Family::queue, name.view());
        if (queue != nullptr && queue->integer(MQIA_INHIBIT_PUT) == MQQA_PUT_INHIBITED) {
            return Refusal{Reason::put_inhibited, fmt::format("{} has PUT(DISABLED)", name.view())};
        }
    }
    return std::nullopt;
}

std::string arrival_at(const engine::QueueManager& queue_manager, std::string_view name) {
    const objects::Definition* queue = queue_manager.stored(objects::Family::queue, name);
    if (queue != nullptr && queue->kind() == objects::Kind::model_queue) {
        return fmt::format("It goes to a new queue, made from the model {}.", name);
    }
    if (queue != nullptr && queue->kind() == objects::Kind::alias_queue) {
        return fmt::format("It is published on the topic {}.", queue->text(MQCA_BASE_OBJECT_NAME));
    }
    return fmt::format("It goes to the local queue {}.", name);
}

std::string conclusion_of(const engine::QueueManager& queue_manager,
                          const RouteExplanation& route) {
    if (const auto refusal =
            route.refusal ? route.refusal : find_inhibition(queue_manager, route)) {
        const auto& [reason, explanation] = *refusal;
        return fmt::format("Refused with {} {}{}{}", static_cast<std::int32_t>(reason),
                           name_of(reason), explanation.empty() ? "" : ": ", explanation);
    }
    const std::string_view name = route.destination.name.view();
    const auto chosen = std::ranges::find(route.candidates, Step::none, &Candidate::removed_by);
    if (chosen != route.candidates.end() && !chosen->is_local) {
        return fmt::format("It goes to {} at {}, by way of {} and the channel {}.", name,
                           chosen->member.name.view(), route.queue.view(), chosen->channel.view());
    }
    const QueueManagerName& owner = route.destination.queue_manager;
    if (chosen == route.candidates.end() && !owner.empty() && owner != queue_manager.name()) {
        return fmt::format("It goes to {} at {}, by way of {}.", name, owner.view(),
                           route.queue.view());
    }
    return arrival_at(queue_manager, route.queue.view());
}

Lines account_of(const engine::QueueManager& queue_manager, const RouteExplanation& route) {
    Lines lines;
    for (const QueueName& name : route.passed) {
        lines.push_back(step_through(queue_manager, name));
    }
    if (!route.candidates.empty()) {
        add_table(lines, route.candidates);
        lines.emplace_back(meaning_of_binding(route.binding));
    }
    lines.push_back(conclusion_of(queue_manager, route));
    return lines;
}

/// The account shows what each definition on the way leads to.
Attempt<void> authorize_each_step(const Context& context, const RouteExplanation& route) {
    for (const QueueName& name : route.passed) {
        const ExplainRoute step{{objects::Family::queue, std::nullopt, std::string{name.view()}}};
        if (Attempt<void> allowed = authorize(context, step); !allowed) {
            return allowed;
        }
    }
    return {};
}

}  // namespace

void explain_route(const Context& context, const ExplainRoute& question,
                   Callback<Attempt<Shown>> done) {
    // The requester may have gone by the time that a repository answers.
    auto requester =
        context.requester != nullptr ? std::optional{*context.requester} : std::nullopt;
    context.queue_manager.clusters().explain_route(
        {QueueName{question.subject.name}, QueueManagerName{question.queue_manager}},
        [&queue_manager = context.queue_manager, host = context.host,
         requester = std::move(requester),
         done = std::move(done)](const RouteExplanation& route) mutable {
            done(
                authorize_each_step({queue_manager, host, requester ? &*requester : nullptr}, route)
                    .map([&] { return Shown{.remarks = account_of(queue_manager, route)}; }));
        });
}

}  // namespace quoin::admin::clusters
