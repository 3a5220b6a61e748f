#include "admin/authorization.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "admin/message_channels.hpp"
#include "admin/pcf/request.hpp"
#include "engine/authority/service.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

using objects::Definition;
using objects::Family;
using security::Authorities;
using security::Authority;
using security::Identity;
using security::Need;
using security::ObjectType;
using security::Profile;

bool is_checked(const Context& context) {
    return context.requester != nullptr && !context.requester->is_administrator;
}

/// Collects the needs of one command.
class Assessor {
public:
    Assessor(const engine::QueueManager& queue_manager, const Identity& user)
        : queue_manager_(queue_manager), service_(queue_manager.authority()), user_(user) {}

    /// The first is of the queue manager, which every command must be able to display.
    std::vector<Need> needs{};
    bool is_for_administrators = false;

    void assess(const Command& command) {
        needs = {security::need_of_queue_manager(user_, {Authority::display})};
        std::visit(*this, command);
    }

    /// A command that nobody has thought about here is closed, not open.
    template <typename Other>
    void operator()(const Other& /*command*/) {
        is_for_administrators = true;
    }

    void operator()(const Define& define) {
        const Subject& subject = define.subject;
        const std::string pattern =
            define.like.value_or(std::string{objects::template_of(*subject.kind)});
        const Definition* old = queue_manager_.stored(subject.family, subject.name);
        const auto type = engine::object_type_of(subject.family);
        if (subject.family == Family::subscription) {
            of_delivery(of_subscription(queue_manager_.stored(subject.family, pattern),
                                        define.assignments));
            if (old != nullptr) {
                of_subscription(old, {});
            }
        } else if (!type) {
            of_queue_manager({Authority::change});
        } else if (old != nullptr && define.replace) {
            of_object(subject, Authority::change);
        } else {
            add({*type, std::string{security::class_profile}}, Authority::create);
        }
        if (type) {
            of_object({subject.family, subject.kind, pattern}, Authority::display);
        }
        of_stream_queue(define.assignments, queue_manager_.stored(subject.family, pattern));
    }

    void operator()(const Alter& alter) {
        of_change(alter.subject, Authority::change, alter.assignments);
        of_stream_queue(alter.assignments, nullptr);
    }
    void operator()(const Delete& deletion) { of_change(deletion.subject, Authority::remove, {}); }

    void operator()(const Clear& clear) {
        if (clear.subject.family == Family::topic_status) {
            needs.push_back(service_.need_of_topic(user_, clear.subject.name, {Authority::clear}));
        } else {
            of_object(clear.subject, Authority::clear);
        }
    }

    void operator()(const Control& control) {
        using Action = Control::Action;
        const Subject& subject = control.subject;
        const bool is_extended =
            control.action == Action::reset || control.action == Action::resolve;
        const Authority wanted = is_extended ? Authority::control_extended : Authority::control;
        if (queue_manager_.stored(subject.family, subject.name) != nullptr) {
            of_object(subject, wanted);
        } else if (subject.family == Family::channel &&
                   find_message_channel(queue_manager_, subject.name)) {
            add({ObjectType::channel, subject.name}, wanted);
        } else {
            // What runs may have outlived its definition.
            of_queue_manager({Authority::control});
        }
    }

    void operator()(const ExplainTriggering& explain) {
        of_object(explain.subject, Authority::display);
    }
    /// The queue need not be one of this queue manager's.
    void operator()(const ExplainRoute& explain) {
        add({ObjectType::queue, explain.subject.name}, Authority::display);
    }
    void operator()(const Maintain& /*command*/) { of_queue_manager({Authority::change}); }
    void operator()(const RefreshSecurity& /*command*/) { of_queue_manager({Authority::change}); }
    void operator()(const SetChannelRule& /*command*/) { of_queue_manager({Authority::change}); }
    void operator()(const DisplayChannelRules& /*command*/) {}
    void operator()(const CheckChannelRules& /*command*/) {}
    void operator()(const Ping& /*command*/) {}
    /// What it finds is checked afterwards.
    void operator()(const Display& /*command*/) {}

    void operator()(const AuthorityCommand& command) {
        if (std::holds_alternative<SetAuthority>(command) ||
            std::holds_alternative<DeleteAuthority>(command)) {
            of_queue_manager({Authority::change, Authority::system});
        }
    }

private:
    void of_queue_manager(Authorities wanted) { needs.front().wanted |= wanted; }

    /// Two needs of one object make one, and so one command to suggest.
    void add(Profile object, Authority wanted) {
        if (const auto same = std::ranges::find(needs, object, &Need::object);
            same != needs.end()) {
            same->wanted |= {wanted};
        } else {
            needs.push_back({&user_, std::move(object), {wanted}});
        }
    }

    void of_object(const Subject& subject, Authority wanted) {
        const auto type = engine::object_type_of(subject.family);
        if (!type || *type == ObjectType::queue_manager) {
            of_queue_manager({Authority::change});
        } else if (Profile object{*type, subject.name}; service_.exists(object)) {
            add(std::move(object), wanted);
        }
    }

    /// No copy is checked, so whoever arranges for them must be able to put there.
    void of_stream_queue(std::span<const Assignment> assignments, const Definition* pattern) {
        constexpr objects::Selector selector = MQCA_STREAM_QUEUE_NAME;
        std::string name;
        if (const auto given = std::ranges::find(assignments, selector, &Assignment::selector);
            given != assignments.end()) {
            name = std::get<std::string>(given->value);
        } else if (pattern != nullptr &&
                   objects::find_attribute(pattern->kind(), selector) != nullptr) {
            name = pattern->text(selector);
        }
        if (!name.empty()) {
            add({ObjectType::queue, name}, Authority::change);
            add({ObjectType::queue, name}, Authority::put);
        }
    }

    void of_change(const Subject& subject, Authority wanted,
                   std::span<const Assignment> assignments) {
        if (subject.family != Family::subscription) {
            of_object(subject, wanted);
        } else if (subject.identifier) {
            for (const Definition& each : queue_manager_.describe_all(subject.family, {})) {
                if (each.text(MQBACF_SUB_ID) == *subject.identifier) {
                    of_altered(each, assignments);
                }
            }
        } else if (const Definition* old = queue_manager_.stored(subject.family, subject.name)) {
            of_altered(*old, assignments);
        }
    }

    void of_altered(const Definition& subscription, std::span<const Assignment> assignments) {
        const Definition changed = of_subscription(&subscription, assignments);
        if (!assignments.empty()) {
            of_delivery(changed);
        }
    }

    /// No copy is checked, so this is, even if the queue has yet to be defined.
    void of_delivery(const Definition& subscription) {
        const std::string_view queue = subscription.text(MQCACF_DESTINATION);
        if (subscription.integer(MQIACF_DESTINATION_CLASS) != MQDC_MANAGED && !queue.empty()) {
            const QueueManagerName owner{subscription.text(MQCACF_DESTINATION_Q_MGR)};
            needs.push_back(service_.need_of_queue(user_, queue, owner, {Authority::put}));
        }
        // Copies bear that name, and their reports have its authority.
        const std::string_view subscriber = subscription.text(MQCACF_SUB_USER_ID);
        if (!subscriber.empty() && subscriber != user_.user) {
            of_queue_manager({Authority::alternate_user});
        }
    }

    /// It takes control of its topic. Gives the subscription as it would be.
    Definition of_subscription(const Definition* pattern, std::span<const Assignment> assignments) {
        Definition changed =
            pattern != nullptr ? *pattern : Definition{objects::Kind::subscription, {}};
        for (const auto& [selector, value] : assignments) {
            changed.set(selector, value);
        }
        const auto of_topic = service_.needs_of(
            user_, {{ObjectType::topic, std::string{changed.text(MQCA_TOPIC_NAME)}},
                    {Authority::control},
                    std::string{changed.text(MQCA_TOPIC_STRING)}});
        if (!of_topic) {
            of_queue_manager({Authority::change});
        } else if (std::ranges::none_of(needs, [&](const Need& need) {
                       return need.topic && need.topic->text == of_topic->front().topic->text;
                   })) {
            needs.push_back(of_topic->front());
        }
        return changed;
    }

    const engine::QueueManager& queue_manager_;
    const engine::AuthorityService& service_;
    const Identity& user_;
};

Failure logged(const Context& context, const Command& command, Refusal refusal) {
    context.queue_manager.events().note_refused_command(context.requester->user,
                                                        pcf::number_of(command));
    context.queue_manager.authority().log("A command", refusal);
    return {Cause::not_authorized, {}, std::move(refusal.explanation)};
}

/// Unset if authority to display the queue manager is enough.
std::optional<ObjectType> type_displayed(Family family, const ShownObject& object) {
    switch (family) {
        case Family::queue_manager:
            return std::nullopt;
        case Family::queue_status:
        case Family::cluster_queue:
            return ObjectType::queue;
        case Family::cluster_topic:
            return ObjectType::topic;
        case Family::listener_status:
            return ObjectType::listener;
        case Family::service_status:
            return ObjectType::service;
        case Family::channel:
            return std::ranges::any_of(object,
                                       [](const ShownAttribute& shown) {
                                           return shown.attribute->selector ==
                                                      MQIACH_CHANNEL_TYPE &&
                                                  shown.value == objects::Value{MQCHT_CLNTCONN};
                                       })
                       ? ObjectType::client_channel
                       : ObjectType::channel;
        default:
            return engine::object_type_of(family);
    }
}

}  // namespace

Attempt<void> authorize(const Context& context, const Command& command) {
    if (!is_checked(context)) {
        return {};
    }
    Assessor assessor{context.queue_manager, *context.requester};
    assessor.assess(command);
    if (assessor.is_for_administrators) {
        return tl::unexpected{
            logged(context, command,
                   {Reason::not_authorized,
                    fmt::format("AMQ8077W: user '{}' is no administrator, and only they may run "
                                "this command; to allow it, add the user to the group mqm",
                                context.requester->user)})};
    }
    return security::authorize(context.queue_manager.authority().table(), assessor.needs)
        .map_error([&](const Refusal& refusal) { return logged(context, command, refusal); });
}

void withhold_forbidden(const Context& context, const Command& command, Shown& shown) {
    const auto* display = std::get_if<Display>(&command);
    if (display == nullptr || !is_checked(context)) {
        return;
    }
    // To own up to an object that has passed a filter would tell what its attributes are.
    const bool is_filtered = std::ranges::any_of(display->filters, [](const Filter& filter) {
        return filter.selector != MQIACH_CHANNEL_TYPE;
    });
    std::erase_if(shown.objects, [&](const ShownObject& object) {
        const auto type = type_displayed(display->subject.family, object);
        if (!type) {
            return false;
        }
        const Need need{context.requester,
                        {*type, std::get<std::string>(object.front().value)},
                        {Authority::display}};
        const auto verdict =
            security::authorize(context.queue_manager.authority().table(), {&need, 1});
        if (!verdict && !is_filtered) {
            shown.withheld.push_back(logged(context, command, verdict.error()));
        }
        return !verdict;
    });
}

void reward_creator(const Context& context, const Subject& subject) {
    if (const auto type = engine::object_type_of(subject.family); type && is_checked(context)) {
        context.queue_manager.authority().reward_creator(*context.requester, {*type, subject.name});
    }
}

}  // namespace quoin::admin
