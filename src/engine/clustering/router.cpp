#include "engine/clustering/router.hpp"

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/unit_of_work.hpp"

namespace quoin::engine {
namespace {

using cluster::Candidate;
using cluster::Name;

/// Segments are of no use apart, whatever the binding.
bool goes_with_its_group(const message::Descriptor& descriptor, Binding binding) {
    const std::int32_t of_segments = MQMF_SEGMENT | MQMF_LAST_SEGMENT;
    const std::int32_t of_groups = MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP;
    return (descriptor.group.flags &
            (binding == Binding::not_fixed ? of_segments : of_segments | of_groups)) != 0;
}

bool prefers_local(const Core& core, const Course& course) {
    const QueueReference local = core.directory.find_queue(course.sought.name.view());
    const std::int32_t own = local && local->is(objects::Kind::local_queue)
                                 ? local->definition.integer(MQIA_CLWL_USEQ)
                                 : MQCLWL_USEQ_AS_Q_MGR;
    return course.has_arrived || (own == MQCLWL_USEQ_AS_Q_MGR ? core.attribute(MQIA_CLWL_USEQ)
                                                              : own) == MQCLWL_USEQ_LOCAL;
}

tl::unexpected<Refusal> inhibited_at(const Candidate& candidate, std::string_view name) {
    return refuse(Reason::put_inhibited,
                  fmt::format("{} has PUT(DISABLED) at {}, where this message has to go", name,
                              candidate.member.name.view()));
}

}  // namespace

Router::Router(Core& core) : core_(core), groups_(core.store) {}

Prospects& Router::prospects_of(const Destination& sought) {
    Clusters& clusters = *core_.clusters;
    clusters.declarations.declare_changed_queues();
    clusters.lanes.all();
    const Key key{Name{name_in(sought)}, !sought.queue_manager.empty()};
    auto found = known_.find(key);
    if (found == known_.end()) {
        clusters.enquiries.ask(key.first);
        Prospects gathered = Prospects::of(core_, sought, own_usage_);
        if (gathered.candidates.empty()) {
            return none_ = {};
        }
        found = known_.emplace(key, std::move(gathered)).first;
    }
    found->second.look_at_lanes();
    return found->second;
}

void Router::forget(std::string_view name) {
    known_.erase({Name{name}, false});
    known_.erase({Name{name}, true});
}

bool Router::is_settled(const Destination& sought, Prospects& prospects) const {
    prospects.is_settled =
        prospects.is_settled || core_.clusters->enquiries.is_settled(Name{name_in(sought)});
    return prospects.is_settled;
}

bool Router::may_have(const Destination& sought) {
    if (!core_.clusters->repositories.has_joined_any() || !is_valid_name(name_in(sought))) {
        return false;
    }
    Prospects& prospects = prospects_of(sought);
    return prospects.has_any() || !is_settled(sought, prospects);
}

bool Router::shares(const Queue& local) {
    return core_.clusters->repositories.has_joined_any() && names_a_cluster(local.definition) &&
           prospects_of({QueueName{local.name()}, {}}).has_local();
}

bool Router::should_wait(const Destination& sought) {
    Prospects& prospects = prospects_of(sought);
    if (is_settled(sought, prospects)) {
        return false;
    }
    const Course course{sought};
    const Candidate* chosen = choose(course, prospects);
    // A local queue does not depend on the repositories, unless it is to share its messages.
    const bool will_do = chosen != nullptr && chosen->is_local && chosen->allows_puts &&
                         prefers_local(core_, course);
    return !will_do &&
           core_.clusters->enquiries.is_worth_waiting(Name{name_in(sought)}, chosen == nullptr);
}

QueueReference Router::stand_in_for(const Destination& sought) {
    objects::Definition definition{objects::Kind::remote_queue, name_in(sought)};
    Prospects& prospects = prospects_of(sought);
    if (const Candidate* chosen = choose({sought}, prospects)) {
        if (const cluster::Record* queue = prospects.source_of(*chosen).queue) {
            queue->attributes.apply_to(definition);
        }
        definition.set(MQCA_CLUSTER_NAME, std::string{chosen->cluster.view()});
    }
    definition.set(MQIA_Q_TYPE, MQQT_CLUSTER);
    return std::make_shared<Queue>(Queue{.definition = std::move(definition), .is_stand_in = true});
}

const Candidate* Router::choose(const Course& course, Prospects& prospects) const {
    return cluster::choose(prospects.candidates,
                           {prospects.has_local() && prefers_local(core_, course),
                            core_.attribute(MQIA_CLWL_MRU_CHANNELS)});
}

Refusal Router::why_none(const Destination& sought, Prospects& prospects) const {
    const std::string_view name = name_in(sought);
    if (!is_settled(sought, prospects)) {
        return {Reason::cluster_resolution_error, core_.clusters->enquiries.explain(Name{name})};
    }
    if (prospects.has_any()) {
        return {Reason::cluster_resolution_error,
                fmt::format("no channel leads to any member that has {0}; see DISPLAY CLUSQMGR(*), "
                            "and 'quoin route'",
                            name)};
    }
    return {
        sought.queue_manager.empty() ? Reason::unknown_object_name : Reason::unknown_remote_q_mgr,
        fmt::format("no cluster of this queue manager's has {} any longer", name)};
}

Outcome<const Candidate*> Router::choose_or_refuse(const Course& course,
                                                   Prospects& prospects) const {
    const Candidate* chosen = choose(course, prospects);
    if (chosen == nullptr) {
        return tl::unexpected{why_none(course.sought, prospects)};
    }
    if (chosen->allows_puts) {
        return chosen;
    }
    if (const Candidate* local = prospects.at(core_.name, {})) {
        return inhibited_at(*local, course.name());
    }
    return refuse(Reason::cluster_put_inhibited,
                  fmt::format("each instance of {0} that its rank allows has PUT(DISABLED); see "
                              "DISPLAY QCLUSTER('{0}') PUT",
                              course.name()));
}

Outcome<const Candidate*> Router::take_turn(const Course& course, Prospects& prospects) {
    // Publications to one member keep to one channel, and so in order, unless that fails.
    if (course.is_own && !course.sought.queue_manager.empty()) {
        if (const Candidate* member = prospects.at(course.sought.queue_manager, {})) {
            return member;
        }
    }
    return choose_or_refuse(course, prospects).map([&](const Candidate* chosen) {
        cluster::note_choice(prospects.candidates, ++choice_count_);
        return chosen;
    });
}

Outcome<void> Router::prepare(Course& course) {
    Prospects& prospects = prospects_of(course.sought);
    if (course.binding != Binding::on_open) {
        return choose(course, prospects) != nullptr
                   ? Outcome<void>{}
                   : tl::unexpected{why_none(course.sought, prospects)};
    }
    const Outcome<const Candidate*> chosen = take_turn(course, prospects);
    if (chosen) {
        course.member = (*chosen)->member.name;
        course.channel = (*chosen)->channel;
    } else if (chosen.error().reason == Reason::put_inhibited) {
        // A local queue can be opened while it refuses puts.
        course.member = core_.name;
    } else {
        return failure_of(chosen);
    }
    return {};
}

Outcome<const Candidate*> Router::return_to(const Placement& place, const Course& course,
                                            Prospects& prospects) const {
    const Candidate* candidate = prospects.at(place.member, place.channel);
    if (candidate != nullptr) {
        return candidate->allows_puts ? Outcome<const Candidate*>{candidate}
                                      : inhibited_at(*candidate, course.name());
    }
    if (!is_settled(course.sought, prospects)) {
        return tl::unexpected{why_none(course.sought, prospects)};
    }
    return refuse(Reason::object_changed,
                  fmt::format("these messages are bound to {}, which has left the cluster or no "
                              "longer shares {}; open it again",
                              place.member.view(), course.name()));
}

Outcome<Passage> Router::passage_to(const Candidate& candidate, const Prospects& prospects,
                                    const Destination& sought, bool is_bound) const {
    const Prospects::Source& source = prospects.source_of(candidate);
    if (candidate.is_local) {
        return Passage{core_.directory.find_queue(sought.name.view())};
    }
    const Lanes& lanes = core_.clusters->lanes;
    if (sought.queue_manager.empty()) {
        // With no queue manager's name, the member knows that it may pass the message on.
        return lanes.passage_by(
            *source.lane, {sought.name, is_bound ? candidate.member.name : QueueManagerName{}},
            is_bound ? Tie::member : Tie::queue);
    }
    return lanes.passage_by(*source.lane, sought,
                            is_bound || source.queue == nullptr ? Tie::member : Tie::manager);
}

Outcome<Passage> Router::hold_back(const Destination& sought) const {
    return transmission_queue_called(core_, QueueName{shared_transmission_queue})
        .map([&](QueueReference queue) {
            return Passage{std::move(queue), sought, {}, held_token_};
        });
}

Outcome<const Candidate*> Router::follow_group(const Course& course,
                                               const message::Descriptor& descriptor,
                                               Prospects& prospects) {
    const message::GroupPosition& group = descriptor.group;
    if (const Placement* earlier = groups_.find(group.id, course.name())) {
        Outcome<const Candidate*> same = return_to(*earlier, course, prospects);
        // A group that starts over, as after a backout, need not return to a member that has
        // failed.
        const bool is_first = group.sequence_number == 1 && group.offset == 0;
        if (!is_first || (same && (*same)->health == cluster::Health::ready)) {
            return same;
        }
    }
    return take_turn(course, prospects);
}

Outcome<Passage> Router::passage_for(Course& course, const message::Descriptor& descriptor,
                                     const UnitOfWork* earlier) {
    if (course.may_wait &&
        (core_.clusters->reallocation.is_holding(course.sought) ||
         (earlier != nullptr && earlier->keeps(held_token_)) || should_wait(course.sought))) {
        return hold_back(course.sought);
    }
    Prospects& prospects = prospects_of(course.sought);
    const bool is_fixed = course.binding == Binding::on_open;
    const bool is_grouped = !is_fixed && goes_with_its_group(descriptor, course.binding);
    const Outcome<const Candidate*> chosen =
        is_fixed     ? return_to({course.member, course.channel}, course, prospects)
        : is_grouped ? follow_group(course, descriptor, prospects)
                     : take_turn(course, prospects);
    if (!chosen) {
        return course.may_wait && !is_settled(course.sought, prospects) ? hold_back(course.sought)
                                                                        : failure_of(chosen);
    }
    course.member = (*chosen)->member.name;
    course.channel = (*chosen)->channel;
    if (is_grouped) {
        groups_.remember(descriptor, course.name(), {course.member, course.channel});
    }
    return passage_to(**chosen, prospects, course.sought,
                      is_fixed || is_grouped || course.is_passed_on);
}

bool Router::has_better_than(std::optional<cluster::Health> health, const Destination& sought) {
    const Candidate* chosen = choose({sought}, prospects_of(sought));
    return chosen != nullptr && chosen->allows_puts && (!health || chosen->health < *health);
}

std::optional<Passage> Router::passage_better_than(std::optional<cluster::Health> health,
                                                   const Destination& sought) {
    if (!has_better_than(health, sought)) {
        return std::nullopt;
    }
    Prospects& prospects = prospects_of(sought);
    Outcome<Passage> passage =
        take_turn({sought}, prospects).and_then([&](const Candidate* chosen) {
            return passage_to(*chosen, prospects, sought, false);
        });
    return passage ? std::optional{std::move(*passage)} : std::nullopt;
}

std::pair<std::vector<Candidate>, Outcome<void>> Router::rehearse(const Destination& sought) {
    Prospects& prospects = prospects_of(sought);
    Outcome<void> outcome = choose_or_refuse({sought}, prospects).map([](const Candidate*) {});
    std::vector<Candidate> candidates = prospects.candidates;
    for (Candidate& candidate : candidates) {
        candidate.usage = nullptr;
    }
    return {std::move(candidates), std::move(outcome)};
}

}  // namespace quoin::engine
