#include "engine/topics/publication.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/authority/checks.hpp"
#include "engine/authority/service.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/put_rules.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

constexpr std::int32_t later_reports = MQRO_COD_WITH_FULL_DATA | MQRO_EXPIRATION_WITH_FULL_DATA;

/// They are put with the authority of the subscriber, whose name a copy bears. The publisher chose
/// the queue, and must not borrow that.
bool may_ask_for_later_reports(const Staging& staging, const Descriptor& published) {
    if ((published.report & later_reports) == 0) {
        return true;
    }
    const Core& core = staging.core();
    const security::Identity publisher =
        staging.sender() != nullptr
            ? *staging.sender()
            : core.authority->users().identity_of(published.identity.user.view());
    return authorize_own_put(core, publisher,
                             {published.reply_queue, published.reply_queue_manager})
        .has_value();
}
using message::PropertySet;
using message::Representation;

/// A handle on a subscription's destination, if that allows puts.
Outcome<std::unique_ptr<Handle>> open_destination(Core& core, const Subscription& subscription) {
    const QueueManagerName queue_manager{subscription.definition.text(MQCACF_DESTINATION_Q_MGR)};
    return open_for_own_put(core, subscription.destination(), queue_manager, Reach::cluster)
        .and_then([](std::unique_ptr<Handle> handle) {
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).map([&] {
                return std::move(handle);
            });
        });
}

}  // namespace

bool hears_other_members(const Core& core, const Subscription& subscription) {
    return subscription.listens_to_cluster() &&
           !core.topics->objects.rules_for(subscription.pattern.root()).is_local(MQIA_SUB_SCOPE);
}

Outcome<Publication> Publication::make(const Core& core, const std::string& topic,
                                       const Descriptor& descriptor, SharedBytes body, Age age) {
    Publication made{core.topics->objects.rules_for(topic), descriptor, std::move(body)};
    made.own_properties_.set("MQTopicString", topic);
    if (age == Age::retained) {
        made.own_properties_.set("MQIsRetained", true);
    }
    return made.take_properties().map([&] { return std::move(made); });
}

Outcome<void> Publication::take_properties() {
    Outcome<PropertySet> given = message::read_properties(descriptor_, body_.view());
    if (!given) {
        return failure_of(given);
    }
    // A publication that is passed on must not tell of the subscription that it came by.
    const std::size_t count = given->size();
    given->erase("MQIsRetained");
    given->erase("MQSubUserData");
    std::erase_if(given->items(), [](const message::Property& property) {
        return (property.descriptor.copy_options & (MQCOPY_PUBLISH | MQCOPY_ALL)) == 0;
    });
    all_properties_ = *given;
    all_properties_.merge(own_properties_);
    if (given->size() == count) {
        return {};
    }
    return message::remove_properties(Representation::of(descriptor_), body_.view())
        .and_then([&](const message::Separated& separated) {
            separated.message.representation.apply_to(descriptor_);
            body_ = separated.message.applied_to(body_);
            return form_with(*given);
        })
        .map([&](const Form& form) {
            form.representation.apply_to(descriptor_);
            body_ = form.body.joined();
        });
}

bool Publication::is_for(const Subscription& subscription) const {
    return !rules_.blocks(subscription.pattern) &&
           (!subscription.selector || subscription.selector->matches(descriptor_, all_properties_));
}

Outcome<Publication::Form> Publication::form_with(const PropertySet& added) const {
    if (added.empty()) {
        return Form{Representation::of(descriptor_), body_};
    }
    return message::add_properties(Representation::of(descriptor_), body_.view(), added)
        .map([&](message::Reheaded&& reheaded) {
            const std::size_t offset = reheaded.rest_offset;
            return Form{reheaded.representation,
                        {std::move(reheaded.front), body_.slice(offset, body_.size() - offset)}};
        });
}

Outcome<Publication::Form> Publication::form_for(const Subscription& subscription) {
    if (subscription.definition.integer(MQIACF_PUBSUB_PROPERTIES) == MQPSPROP_NONE) {
        return form_with({});
    }
    if (const std::string_view data = subscription.definition.text(MQCACF_SUB_USER_DATA);
        !data.empty()) {
        PropertySet added = own_properties_;
        added.set("MQSubUserData", std::string{data});
        return form_with(added);
    }
    if (common_form_) {
        return *common_form_;
    }
    return form_with(own_properties_).map([&](const Form& form) {
        return common_form_.emplace(Form{form.representation, form.body.joined()});
    });
}

Descriptor Publication::descriptor_for(const Staging& staging,
                                       const Subscription& subscription) const {
    Descriptor copy = descriptor_;
    copy.message_id = staging.core().identifiers->next_message_id();
    if (!subscription.correlation_id.is_none()) {
        copy.correlation_id = subscription.correlation_id;
    }
    copy.identity = subscription.identity;
    if (!may_ask_for_later_reports(staging, descriptor_)) {
        copy.report &= ~later_reports;
    }
    copy.origin = own_origin(staging.core(), staging.now());
    copy.origin.application_type = MQAT_BROKER;
    if (const std::int32_t priority = subscription.definition.integer(MQIACF_PUB_PRIORITY);
        priority >= 0) {
        copy.priority = priority;
    }
    return copy;
}

bool Publication::uses_dead_letters() const {
    return rules_.integer(MQIA_USE_DEAD_LETTER_Q) == MQUSEDLQ_YES;
}

bool Publication::must_reach(Lifetime lifetime) const {
    const bool is_persistent = descriptor_.persistence == message::Persistence::persistent;
    const std::int32_t rule = rules_.integer(is_persistent ? MQIA_PM_DELIVERY : MQIA_NPM_DELIVERY);
    return rule == MQDLV_ALL || (rule == MQDLV_ALL_DUR && lifetime == Lifetime::durable);
}

tl::unexpected<Refusal> Publication::refuse_for(std::string_view missed,
                                                const Refusal& cause) const {
    return refuse(
        Reason::publication_failure,
        fmt::format("{} cannot receive it, no dead-letter queue takes it, and the "
                    "topic's {}MSGDLV does not allow that: {}",
                    missed,
                    descriptor_.persistence == message::Persistence::persistent ? "P" : "NP",
                    cause.explanation));
}

void Publication::log_miss(const Core& core, std::string_view missed, const Refusal& cause,
                           bool is_disposed_of) const {
    const bool is_dead_letter = is_disposed_of && !asks_for_discard(descriptor_);
    core.diagnostics.warning(fmt::format(
        "A publication misses {} and {}, as may others that are not logged: {}", missed,
        is_dead_letter ? "goes to the dead-letter queue" : "is discarded", cause.explanation));
}

Outcome<bool> Publication::add_copy(Staging& staging, Subscription& subscription) {
    const Outcome<Form> form = form_for(subscription);
    if (!form) {
        return failure_of(form);
    }
    Descriptor copy = descriptor_for(staging, subscription);
    form->representation.apply_to(copy);
    const Outcome<void> added =
        open_destination(staging.core(), subscription).and_then([&](const auto& handle) {
            if (subscription.definition.integer(MQIACF_PUB_PRIORITY) == MQPRI_PRIORITY_AS_Q_DEF) {
                copy.priority = handle->named()->definition.integer(MQIA_DEF_PRIORITY);
            }
            copy.expiry = capped(copy.expiry, expiry_cap_of(*handle));
            return staging.add(
                *handle, copy, form->body,
                subscription.is_managed() ? OnTemporary::keep_until_restart : OnTemporary::refuse);
        });
    if (added) {
        subscription.is_missing_copies = false;
        return true;
    }
    const Undelivered undelivered{
        subscription.destination(),
        QueueManagerName{subscription.definition.text(MQCACF_DESTINATION_Q_MGR)},
        added.error().reason};
    const bool is_disposed_of =
        uses_dead_letters() && add_undeliverable(staging, undelivered, copy, form->body);
    if (!is_disposed_of &&
        must_reach(subscription.is_durable() ? Lifetime::durable : Lifetime::passing)) {
        return refuse_for(subscription.describe(), added.error());
    }
    if (!std::exchange(subscription.is_missing_copies, true)) {
        log_miss(staging.core(), subscription.describe(), added.error(), is_disposed_of);
    }
    return false;
}

}  // namespace quoin::engine
