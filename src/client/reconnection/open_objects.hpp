// What a reconnectable connection has open, and how to open it all again. The application's handles
// are made here, since a server numbers its own afresh on each connection.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/channel.hpp"
#include "wire/subscription_calls.hpp"

namespace quoin::client {

/// Why a try at reconnecting failed, with any object that could not be restored, for MQSTAT.
struct Obstacle {
    Refusal refusal{};
    /// Whether trying again is no use.
    bool is_lasting = false;
    MQLONG type = MQOT_Q_MGR;
    QueueName name;
    QueueManagerName queue_manager;
    std::string topic_string;
    std::string subscription_name;
    MQLONG open_options = 0;
    MQLONG subscription_options = 0;
};

class OpenObjects {
public:
    /// One that is not open gives one that the server will refuse.
    [[nodiscard]] MQHOBJ server_handle(MQHOBJ own) const;
    [[nodiscard]] MQHOBJ own_handle(MQHOBJ server) const;

    [[nodiscard]] bool is_open(MQHOBJ own) const { return server_handles_.contains(own); }

    // These take the server's new handles, and return the application's.
    MQHOBJ note_open(wire::OpenCall request, const wire::OpenCall& answer, MQHOBJ server);
    wire::SubscriptionHandles note_subscription(const wire::SubscribeCall& request,
                                                const wire::SubscribeCall& answer);

    /// A close that was cut short may have deleted the object, which then need not be restored.
    void note_doubtful_close(MQHOBJ own) { doubtful_ = own; }
    void note_close(MQHOBJ own, MQLONG options);

    /// Opens everything on a new conversation.
    std::optional<Obstacle> restore(Channel& channel, bool is_same_queue_manager);

private:
    struct Opened {
        /// If it names a model, its dynamic name is that of the queue that was made.
        wire::OpenCall request;
        bool is_dynamic = false;
    };

    struct Subscribed {
        wire::SubscriptionDescriptor descriptor;
        bool is_durable = false;
        MQHOBJ destination = MQHO_NONE;
        /// Whether MQSUB opened the destination.
        bool has_own_destination = false;
        /// How the application opened it, in case it closes it.
        std::optional<Opened> queue;
    };

    MQHOBJ add(MQHOBJ server);
    static Outcome<MQHOBJ> reopen(Channel& channel, const Opened& opened);
    Outcome<void> resubscribe(Channel& channel, MQHOBJ own, const Subscribed& subscribed,
                              bool is_same_queue_manager);
    [[nodiscard]] bool matters(MQHOBJ own, const Obstacle& obstacle) const;

    MQHOBJ latest_ = MQHO_NONE;
    MQHOBJ doubtful_ = MQHO_NONE;
    std::map<MQHOBJ, MQHOBJ> server_handles_;
    std::map<MQHOBJ, Opened> opened_;
    /// By Hsub, which may be closed if a durable one's own destination is still open.
    std::map<MQHOBJ, Subscribed> subscriptions_;
};

}  // namespace quoin::client
