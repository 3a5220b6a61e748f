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

enum class Lifetime : bool { passing, durable };

/// Whether a subscription's scope and its topic's let it have what other members publish.
bool hears_other_members(const Core& core, const Subscription& subscription);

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

    // As every copy starts out.
    [[nodiscard]] const message::Descriptor& descriptor() const { return descriptor_; }
    [[nodiscard]] const SharedBytes& body() const { return body_; }

    // For a copy that has been refused. `missed` says whom it was for.

    [[nodiscard]] bool uses_dead_letters() const;
    [[nodiscard]] bool must_reach(Lifetime lifetime) const;
    [[nodiscard]] tl::unexpected<Refusal> refuse_for(std::string_view missed,
                                                     const Refusal& cause) const;
    /// The publisher is not told, so the log must be. One line stands for a whole run of them.
    void log_miss(const Core& core, std::string_view missed, const Refusal& cause,
                  bool is_disposed_of) const;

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
