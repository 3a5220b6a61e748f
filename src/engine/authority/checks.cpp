#include "engine/authority/checks.hpp"

#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/authority/service.hpp"
#include "engine/topics/requests.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using security::Authorities;
using security::Authority;
using security::Identity;
using security::Need;
using security::ObjectType;

constexpr std::pair<std::int32_t, Authority> needs_of_options[] = {
    {input_options, Authority::get},
    {MQOO_BROWSE, Authority::browse},
    {MQOO_OUTPUT, Authority::put},
    {MQOO_OUTPUT, Authority::publish},
    {MQOO_INQUIRE, Authority::inquire},
    {MQOO_SET, Authority::set},
    {MQOO_PASS_IDENTITY_CONTEXT, Authority::pass_identity},
    {MQOO_PASS_ALL_CONTEXT, Authority::pass_all},
    {MQOO_SET_IDENTITY_CONTEXT, Authority::set_identity},
    {MQOO_SET_ALL_CONTEXT, Authority::set_all},
};

std::optional<ObjectType> type_opened(std::int32_t type) {
    for (const ObjectType each : {ObjectType::queue, ObjectType::topic, ObjectType::queue_manager,
                                  ObjectType::process, ObjectType::namelist}) {
        if (static_cast<std::int32_t>(each) == type) {
            return each;
        }
    }
    return std::nullopt;
}

/// An option that does not apply to the type is refused by the open itself.
Authorities wanted_for(OpenOptions options, ObjectType type) {
    Authorities wanted;
    for (const auto& [option, authority] : needs_of_options) {
        wanted |= options.has(option) ? security::meaning_of(authority, type) : Authorities{};
    }
    return wanted;
}

Access access_to(const Destination& destination, Authorities wanted) {
    return {.object = {ObjectType::queue, std::string{destination.name.view()}},
            .wanted = wanted,
            .queue_manager = destination.queue_manager};
}

Need need_to_act_for_another(const ConnectionState& connection) {
    return security::need_of_queue_manager(connection.application.identity,
                                           {Authority::alternate_user});
}

/// Whose authority a call has: the connection's, unless it names an alternate user.
class Actor {
public:
    Actor(const ConnectionState& connection, bool asks_for_alternate, const UserName& alternate)
        : connection_(connection), asks_for_alternate_(asks_for_alternate) {
        if (asks_for_alternate && !alternate.empty()) {
            alternate_ = service().users().identity_of(alternate.view());
        }
    }

    [[nodiscard]] const Identity& identity() const {
        return alternate_ ? *alternate_ : connection_.application.identity;
    }

    [[nodiscard]] bool needs_nothing() const {
        return !asks_for_alternate_ && identity().is_administrator;
    }

    /// What the alternate user may do is no business of one who may not act for it.
    [[nodiscard]] Outcome<void> authorize(std::span<const Need> needs) const {
        if (asks_for_alternate_) {
            const Need first = need_to_act_for_another(connection_);
            if (Outcome<void> may = security::authorize(service().table(), {&first, 1}); !may) {
                return may;
            }
        }
        return security::authorize(service().table(), needs);
    }

    [[nodiscard]] Outcome<void> authorize(const Access& access) const {
        return service().needs_of(identity(), access).and_then([&](const std::vector<Need>& needs) {
            return authorize(needs);
        });
    }

private:
    [[nodiscard]] AuthorityService& service() const { return *connection_.core.authority; }

    const ConnectionState& connection_;
    bool asks_for_alternate_;
    std::optional<Identity> alternate_;
};

/// The levels of the topic string before any wildcard.
Outcome<std::string> root_of(const Core& core, const SubscriptionDescriptor& descriptor) {
    return core.topics->objects.resolve(descriptor.object_name.view(), descriptor.topic_string)
        .and_then([&](std::string text) {
            return TopicPattern::parse(std::move(text), descriptor.options.has(MQSO_WILDCARD_CHAR)
                                                            ? Wildcards::characters
                                                            : Wildcards::levels);
        })
        .map([](const TopicPattern& pattern) { return std::string{pattern.root()}; });
}

/// Blank unless the call chooses a queue of its own, or changes what goes to one.
Destination destination_of(const ConnectionState& connection, const SubscribeRequest& request,
                           const Subscription* old) {
    const SubscribeOptions options = request.descriptor.options;
    if (old == nullptr ? options.has(MQSO_MANAGED)
                       : old->is_managed() || !options.has(MQSO_ALTER)) {
        return {};
    }
    const Handle* given = connection.handles.find(request.destination).value_or(nullptr);
    if (given != nullptr && given->named() && !options.has(MQSO_MANAGED)) {
        return given->opened_as();
    }
    if (old == nullptr) {
        return {};
    }
    return {old->destination(), QueueManagerName{old->definition.text(MQCACF_DESTINATION_Q_MGR)}};
}

}  // namespace

Outcome<void> authorize_connection(const Core& core, const Application& application) {
    const Need need = security::need_of_queue_manager(application.identity, {Authority::connect});
    return security::authorize(core.authority->table(), {&need, 1});
}

bool must_learn(const ConnectionState& connection, const UserName& alternate_user) {
    AuthorityService& service = *connection.core.authority;
    return !alternate_user.empty() && !service.users().knows(alternate_user.view()) &&
           security::is_met(service.table(), need_to_act_for_another(connection));
}

Outcome<void> authorize_open(const ConnectionState& connection, const ObjectReference& object,
                             OpenOptions options) {
    const Actor actor{connection, options.has(MQOO_ALTERNATE_USER_AUTHORITY),
                      object.alternate_user};
    if (actor.needs_nothing()) {
        return {};
    }
    const std::optional<ObjectType> type = type_opened(object.type);
    if (!type) {
        return refuse(Reason::object_type_error);
    }
    return actor.authorize(
        {{*type, std::string{object.name.view()}},
         wanted_for(options, *type),
         object.topic_string,
         *type == ObjectType::queue ? object.queue_manager : QueueManagerName{}});
}

Outcome<void> authorize_arrival(const ConnectionState& connection, const Destination& destination,
                                const UserName* context_user) {
    AuthorityService& service = *connection.core.authority;
    const auto authorize = [&](const Identity& user, Authorities wanted) {
        if (user.is_administrator) {
            return Outcome<void>{};
        }
        const auto needs = service.needs_of(user, access_to(destination, wanted));
        return needs ? security::authorize(service.table(), *needs) : Outcome<void>{};
    };
    return authorize(connection.application.identity, {Authority::put, Authority::set_all})
        .and_then([&] {
            return context_user == nullptr
                       ? Outcome<void>{}
                       : authorize(service.users().identity_of(context_user->view()),
                                   {Authority::put});
        });
}

Outcome<void> authorize_deletion(const ConnectionState& connection, const Handle& handle) {
    if (handle.is_creator) {
        return {};
    }
    return Actor{connection, handle.alternate_user.has_value(),
                 handle.alternate_user.value_or(UserName{})}
        .authorize({{ObjectType::queue, std::string{handle.named()->name()}}, {Authority::remove}});
}

Outcome<void> authorize_subscription(const ConnectionState& connection,
                                     const SubscribeRequest& request, const Subscription* old) {
    const SubscriptionDescriptor& descriptor = request.descriptor;
    const SubscribeOptions options = descriptor.options;
    const Actor actor{connection, options.has(MQSO_ALTERNATE_USER_AUTHORITY),
                      descriptor.alternate_user};
    if (actor.needs_nothing() || (old == nullptr && !options.has(MQSO_CREATE))) {
        return {};
    }
    const Core& core = connection.core;
    const Outcome<std::string> root =
        old == nullptr ? root_of(core, descriptor) : std::string{old->pattern.root()};
    if (!root) {
        return failure_of(root);
    }
    const bool resumes = old != nullptr && !options.has(MQSO_ALTER);
    std::vector needs{core.authority->need_of_topic(
        actor.identity(), *root, {resumes ? Authority::resume : Authority::subscribe})};
    if (const Destination queue = destination_of(connection, request, old); !queue.name.empty()) {
        Access access = access_to(queue, {Authority::put});
        if (options.has(MQSO_SET_IDENTITY_CONTEXT)) {
            access.wanted |= {Authority::set_identity};
        }
        const auto of_queue = core.authority->needs_of(actor.identity(), access);
        if (!of_queue) {
            return refuse(Reason::q_deleted, of_queue.error().explanation);
        }
        needs.insert(needs.end(), of_queue->begin(), of_queue->end());
    }
    return actor.authorize(needs);
}

Outcome<void> authorize_own_put(const Core& core, const Identity& user,
                                const Destination& destination) {
    const AuthorityService& service = *core.authority;
    if (user.is_administrator || !service.needs_of(user, access_to(destination, {}))) {
        return {};
    }
    const Need need = service.need_of_queue(user, destination.name.view(),
                                            destination.queue_manager, {Authority::put});
    return security::authorize(service.table(), {&need, 1});
}

void reward_creator(const ConnectionState& connection, const Handle& handle) {
    const Actor actor{connection, handle.alternate_user.has_value(),
                      handle.alternate_user.value_or(UserName{})};
    connection.core.authority->reward_creator(
        actor.identity(), {ObjectType::queue, std::string{handle.named()->name()}});
}

}  // namespace quoin::engine
