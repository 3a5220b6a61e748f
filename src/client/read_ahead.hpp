// The non-persistent messages that a client has taken from their queue before they were asked for.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "base/result.hpp"
#include "wire/calls.hpp"

namespace quoin::client {

class Channel;

/// Of one handle.
class ReadAhead {
public:
    struct Message {
        Reason warning = Reason::none;
        wire::GetCall reply;
        /// Any properties, and then all of the data. They last until the next call.
        ByteView bytes;
    };

    /// Nothing if the get is to go to the queue manager. A message that is too long is given with
    /// its warning, and stays unless the get accepts that.
    Outcome<std::optional<Message>> get(Channel& channel, std::int32_t handle,
                                        const wire::GetCall& request);

    /// For MQCO_QUIESCE: reads no more, and says whether any are left.
    bool quiesce() {
        is_quiesced_ |= has_any();
        return has_any();
    }

    [[nodiscard]] bool has_any() const { return !messages_.empty(); }

private:
    [[nodiscard]] bool is_worth_trying(const wire::GetCall& request);
    Outcome<void> fetch(Channel& channel, std::int32_t handle, const wire::GetCall& request);
    [[nodiscard]] Outcome<void> check_unchanged(const wire::GetCall& request) const;
    std::optional<Message> take(const wire::GetCall& request);

    /// What the messages were got with.
    wire::GetCall asked_;
    /// Of the message that was last given.
    message::Descriptor given_;
    Bytes batch_;
    std::deque<Message> messages_;
    /// On a queue that is mostly empty a batch would only add an exchange, so it is tried ever
    /// less often.
    std::uint32_t interval_ = 0;
    std::uint32_t gets_until_next_ = 0;
    bool is_quiesced_ = false;
};

/// Those of a connection's handles that read ahead.
class ReadAheadHandles {
public:
    void allow() { is_allowed_ = true; }
    void note_open(std::int32_t handle, const wire::OpenCall& reply);
    void note_close(std::int32_t handle) { handles_.erase(handle); }

    [[nodiscard]] ReadAhead* find(std::int32_t handle);

private:
    std::map<std::int32_t, ReadAhead> handles_;
    bool is_allowed_ = false;
};

}  // namespace quoin::client
