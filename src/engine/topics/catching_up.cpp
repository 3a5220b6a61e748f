#include "engine/topics/catching_up.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/topics/forwarding.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

/// One who was not there when they were published.
class Latecomer {
public:
    virtual ~Latecomer() = default;

    virtual std::vector<std::string> topics() = 0;
    virtual bool needs(const std::string& topic, Stamp stamp) = 0;
    /// Says whether it will receive the copy.
    virtual Outcome<bool> add_copy(Staging& staging, const std::string& topic,
                                   Publication& publication, Stamp stamp) = 0;
    virtual void note_sent() {}
};

class LateSubscription final : public Latecomer {
public:
    LateSubscription(Core& core, SubscriptionReference subscription, Occasion occasion)
        : core_(core), subscription_(std::move(subscription)), occasion_(occasion) {}

    std::vector<std::string> topics() override {
        // Those that intercept see only what is published from now on.
        return subscription_->level() <= final_level
                   ? core_.topics->retained.topics_matching(subscription_->pattern)
                   : std::vector<std::string>{};
    }

    bool needs(const std::string& topic, Stamp stamp) override {
        return !subscription_->is_removed &&
               (stamp.source != Stamp::Source::another_member ||
                hears_other_members(core_, *subscription_)) &&
               (occasion_ == Occasion::request ||
                !core_.topics->retained.was_offered(topic, subscription_->number));
    }

    Outcome<bool> add_copy(Staging& staging, const std::string& /*topic*/, Publication& publication,
                           Stamp /*stamp*/) override {
        return publication.is_for(*subscription_) ? publication.add_copy(staging, *subscription_)
                                                  : false;
    }

    void note_sent() override {
        ++subscription_->message_count;
        subscription_->last_message_at = core_.runtime.wall_time();
    }

private:
    Core& core_;
    SubscriptionReference subscription_;
    Occasion occasion_;
};

class LateMember final : public Latecomer {
public:
    LateMember(Core& core, Proxy proxy) : core_(core), proxy_(std::move(proxy)) {}

    /// A member that wanted a topic before this proxy came has its publication already.
    std::vector<std::string> topics() override {
        std::vector<std::string> found = core_.topics->retained.topics_matching(proxy_.pattern);
        std::erase_if(found, [&](const std::string& topic) {
            const auto oldest = core_.topics->cluster.proxies.matching(topic);
            return std::ranges::count(oldest, proxy_.number, &Proxy::number) == 0;
        });
        return found;
    }

    bool needs(const std::string& /*topic*/, Stamp stamp) override {
        return stamp.source == Stamp::Source::here_for_all;
    }

    Outcome<bool> add_copy(Staging& staging, const std::string& topic, Publication& publication,
                           Stamp stamp) override {
        return add_forwarded_copy(staging, publication,
                                  {topic, PublicationHeader::Manner::belated, stamp.edition},
                                  proxy_.owner.name)
            .map([] { return true; });
    }

private:
    Core& core_;
    Proxy proxy_;
};

/// Takes one topic at a time, so that only one body need be in memory. After each wait it looks
/// the topic up again, so it never sends a publication behind the one that replaced it.
class CatchingUp : public std::enable_shared_from_this<CatchingUp> {
public:
    CatchingUp(Core& core, std::unique_ptr<Latecomer> latecomer,
               Callback<Outcome<std::int32_t>> done)
        : core_(core), latecomer_(std::move(latecomer)), done_(std::move(done)) {}

    void begin() {
        if (core_.topics->retained.is_changing()) {
            // One that is committed and not yet durable came too early to have a copy for it.
            core_.store.when_durable([self = shared_from_this()] { self->start(); });
        } else {
            start();
        }
    }

private:
    struct Loaded {
        store::Serial serial;
        Outcome<store::Content> content;
    };

    void start() {
        topics_ = latecomer_->topics();
        go_on();
    }

    void go_on() {
        is_running_ = true;
        while (!is_waiting_ && sent_ && next_ < topics_.size()) {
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
        const store::Message* message = core_.topics->retained.find(topics_[next_]);
        if (message == nullptr || !latecomer_->needs(topics_[next_], Stamp::of(*message))) {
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
        descriptor->group = {};
        descriptor->expiry =
            remaining_expiry(message.summary.expires_at, core_.runtime.wall_time());
        return Publication::make(core_, topics_[next_], *descriptor, content.body, Age::retained);
    }

    void send(const store::Message& message, const Outcome<store::Content>& content) {
        auto staging = std::make_unique<Staging>(core_);
        const Outcome<bool> receives =
            content.and_then([&](const auto& found) { return publication_of(message, found); })
                .and_then([&](Publication publication) {
                    return latecomer_->add_copy(*staging, topics_[next_], publication,
                                                Stamp::of(message));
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
            latecomer_->note_sent();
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
    std::unique_ptr<Latecomer> latecomer_;
    Callback<Outcome<std::int32_t>> done_;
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
    std::make_shared<CatchingUp>(
        core, std::make_unique<LateSubscription>(core, std::move(subscription), occasion),
        std::move(done))
        ->begin();
}

void send_retained(Core& core, const Proxy& proxy) {
    const auto log_failure = [&core, member = proxy.owner.name](const Outcome<std::int32_t>& sent) {
        if (!sent) {
            core.diagnostics.warning(
                fmt::format("For queue manager {}, {}", member.view(), sent.error().explanation));
        }
    };
    std::make_shared<CatchingUp>(core, std::make_unique<LateMember>(core, proxy), log_failure)
        ->begin();
}

}  // namespace quoin::engine
