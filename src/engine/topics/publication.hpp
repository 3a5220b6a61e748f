// One publication, and the copy of it that each subscription receives.
#pragma once

#include <optional>
#include <string>

#include "engine/staging.hpp"
#include "engine/topics/subscription.hpp"
#include "engine/topics/topic_objects.hpp"
#include "message/rfh2.hpp"

namespace quoin::engine {

/// Whether it is being published now, or was retained and is being sent again.
enum class Age : bool { fresh, retained };

class Publication {
public:
    /// The descriptor has no "as the default" left. Refuses malformed properties.
    static Outcome<Publication> make(const Core& core, const std::string& topic,
                                     const message::Descriptor& descriptor, SharedBytes body,
                                     Age age);

    /// Whether a subscription whose pattern matches the topic is to have it.
    [[nodiscard]] bool is_for(const Subscription& subscription) const;

    /// Holds a place for a copy, on the subscription's queue or else on the dead-letter queue. If
    /// neither has one, PMSGDLV or NPMSGDLV decides whether that is a refusal. Says whether the
    /// subscription will receive it.
    Outcome<bool> add_copy(Staging& staging, Subscription& subscription);

private:
    struct Form {
        message::Representation representation;
        Body body;
    };

    Publication(TopicRules rules, const message::Descriptor& descriptor, SharedBytes body)
        : rules_(std::move(rules)), descriptor_(descriptor), body_(std::move(body)) {}

    Outcome<void> take_properties();
    Outcome<Form> form_for(const Subscription& subscription);
    [[nodiscard]] Outcome<Form> form_with(const message::PropertySet& added) const;
    [[nodiscard]] message::Descriptor descriptor_for(const Staging& staging,
                                                     const Subscription& subscription) const;
    [[nodiscard]] bool must_reach(const Subscription& subscription) const;

    TopicRules rules_;
    message::Descriptor descriptor_;
    SharedBytes body_;
    /// Those that the queue manager adds for every subscription.
    message::PropertySet own_properties_;
    /// The publisher's and those, for selectors.
    message::PropertySet all_properties_;
    /// The subscriptions that have no user data share one body.
    std::optional<Form> common_form_;
};

}  // namespace quoin::engine
