#include "engine/topics/catching_up.hpp"

#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/topics/publication.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

/// Takes one topic at a time, so that only one body need be in memory. After each wait it looks
/// the topic up again, so it never sends a publication behind the one that replaced it.
class CatchingUp : public std::enable_shared_from_this<CatchingUp> {
public:
    CatchingUp(Core& core, SubscriptionReference subscription, Callback<Outcome<std::int32_t>> done,
               Occasion occasion)
        : core_(core),
          subscription_(std::move(subscription)),
          done_(std::move(done)),
          occasion_(occasion) {}

    void start() {
        // Those that intercept see only what is published from now on.
        if (subscription_->level() <= 1) {
            topics_ = core_.topics->retained.topics_matching(subscription_->pattern);
        }
        go_on();
    }

private:
    struct Loaded {
        store::Serial serial;
        Outcome<store::Content> content;
    };

    void go_on() {
        is_running_ = true;
        while (!is_waiting_ && sent_ && next_ < topics_.size() && !subscription_->is_removed) {
            step();
        }
        is_running_ = false;
        if (is_waiting_) {
            return;
        }
        Job finish = [self = shared_from_this()] { self->done_(std::move(self->sent_)); };
        if (topics_.empty()) {
            core_.directory.when_settled(std::move(finish));
        } else {
            core_.store.when_durable(std::move(finish));
        }
    }

    void step() {
        const std::optional<Loaded> loaded = std::exchange(loaded_, std::nullopt);
        Retained& retained = core_.topics->retained;
        const store::Message* message = retained.find(topics_[next_]);
        if (message == nullptr || (occasion_ == Occasion::creation &&
                                   retained.was_offered(topics_[next_], subscription_->number))) {
            ++next_;
        } else if (loaded && loaded->serial == message->serial) {
            send(*message, loaded->content);
        } else if (const store::Content* cached = core_.store.content_of(*message)) {
            send(*message, *cached);
        } else {
            is_waiting_ = true;
            core_.store.load(*message, {},
                             [self = shared_from_this(),
                              serial = message->serial](const Outcome<store::Content>& content) {
                                 self->loaded_ = Loaded{serial, content};
                                 self->stop_waiting();
                             });
        }
    }

    void stop_waiting() {
        is_waiting_ = false;
        if (!is_running_) {
            go_on();
        }
    }

    Outcome<Publication> publication_of(const store::Message& message,
                                        const store::Content& content) {
        Result<message::Descriptor> descriptor = message::decode_descriptor(content.header.view());
        if (!descriptor) {
            return refuse(Reason::object_damaged, descriptor.error().message);
        }
        descriptor->expiry =
            remaining_expiry(message.summary.expires_at, core_.runtime.wall_time());
        return Publication::make(core_, topics_[next_], *descriptor, content.body, Age::retained);
    }

    void send(const store::Message& message, const Outcome<store::Content>& content) {
        auto staging = std::make_unique<Staging>(core_);
        const Outcome<bool> receives =
            content.and_then([&](const auto& found) { return publication_of(message, found); })
                .and_then([&](Publication publication) {
                    return publication.is_for(*subscription_)
                               ? publication.add_copy(*staging, *subscription_)
                               : false;
                });
        if (!receives) {
            give_up(receives.error());
            return;
        }
        is_waiting_ = true;
        Staging::stage(std::move(staging), [self = shared_from_this(),
                                            receives = *receives](Outcome<UnitOfWork> staged) {
            self->commit(staged, receives);
            self->stop_waiting();
        });
    }

    void commit(Outcome<UnitOfWork>& staged, bool receives) {
        if (!staged) {
            give_up(staged.error());
            return;
        }
        if (receives) {
            ++*sent_;
            ++subscription_->message_count;
            subscription_->last_message_at = core_.runtime.wall_time();
        }
        ++next_;
        staged->commit(core_, [] {});
    }

    void give_up(const Refusal& cause) {
        sent_ = refuse(Reason::retained_not_delivered,
                       fmt::format("the retained publication of '{}' cannot be sent: {}",
                                   topics_[next_], cause.explanation));
    }

    Core& core_;
    SubscriptionReference subscription_;
    Callback<Outcome<std::int32_t>> done_;
    Occasion occasion_;
    std::vector<std::string> topics_;
    std::size_t next_ = 0;
    Outcome<std::int32_t> sent_ = 0;
    std::optional<Loaded> loaded_;
    bool is_running_ = false;
    bool is_waiting_ = false;
};

}  // namespace

void send_retained(Core& core, SubscriptionReference subscription,
                   Callback<Outcome<std::int32_t>> done, Occasion occasion) {
    const auto catching_up =
        std::make_shared<CatchingUp>(core, std::move(subscription), std::move(done), occasion);
    if (core.topics->retained.is_changing()) {
        // One that is committed and not yet durable came too early to have a copy for it.
        core.store.when_durable([catching_up] { catching_up->start(); });
    } else {
        catching_up->start();
    }
}

}  // namespace quoin::engine
