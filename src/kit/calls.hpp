// The MQI's verbs as the kit uses them. Each throws Error if its call fails.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "quoin/extensions.h"
#include "quoin/messaging.hpp"

namespace quoin::kit {

/// Where a verb says how it ended.
struct Status {
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;

    /// The action is put together only on failure.
    void check(const char* verb, const std::string& object = {}) const {
        if (completion == MQCC_FAILED) {
            throw Error{verb + (object.empty() ? "" : ' ' + object), reason};
        }
    }
};

template <std::size_t Size>
std::array<MQBYTE, Size> array_of(const MQBYTE (&field)[Size]) {
    std::array<MQBYTE, Size> bytes{};
    std::memcpy(bytes.data(), field, Size);
    return bytes;
}

std::string text_in(std::span<const char> field);

/// A name that is too long is refused, since what is left of it could be another queue's.
MQOD queue_object(const std::string& name);

MQLONG length_of(const Message& message);
/// The MQI has no const, and a put only reads its buffer.
void* buffer_of(const Message& message);

void put_one(MQHCONN connection, MQOD object, const Message& message, MQPMO options);
MQPMO put_options(MQLONG options);

/// For a whole message in UTF-8, whatever its identifiers.
MQGMO get_options(MQLONG syncpoint, Wait wait);

namespace detail {

struct Link {
    explicit Link(const std::string& queue_manager, MQLONG binding = MQCNO_STANDARD_BINDING);
    ~Link();

    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    [[nodiscard]] MQLONG put_syncpoint() const {
        return has_unit_of_work ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
    }
    [[nodiscard]] MQLONG get_syncpoint() const {
        return has_unit_of_work ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT;
    }

    MQHCONN handle = MQHC_UNUSABLE_HCONN;
    bool has_unit_of_work = false;
};

/// The connection must outlive it.
class Object {
public:
    Object(MQHCONN connection, MQOD object, MQLONG options);
    Object(MQHCONN connection, const std::string& queue, MQLONG options)
        : Object(connection, queue_object(queue), options) {}
    ~Object();

    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;

    [[nodiscard]] MQHOBJ handle() const { return handle_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Where an alias leads.
    [[nodiscard]] const std::string& resolved_name() const { return resolved_name_; }

    MessageId put(const Message& message, MQPMO options) const;
    /// `pattern` has the identifiers to match, and the form to convert to.
    [[nodiscard]] std::optional<Message> get(const MQGMO& options,
                                             const MQMD& pattern = text_descriptor()) const;
    /// The same, where `make` makes each call.
    [[nodiscard]] std::optional<Message> get_by(const MQGMO& options, const MQMD& pattern,
                                                const std::function<void(QUOIN_CALL&)>& make) const;

    [[nodiscard]] MQLONG inquire(MQLONG selector) const;
    [[nodiscard]] std::string inquire_name(MQLONG selector) const;
    void set(MQLONG selector, MQLONG value) const;

    /// Does not throw: if this fails, the connection's end will close it.
    void close(MQLONG options);

private:
    MQHCONN connection_;
    MQHOBJ handle_ = MQHO_UNUSABLE_HOBJ;
    std::string name_;
    std::string resolved_name_;
};

struct OpenQueue {
    OpenQueue(std::shared_ptr<Link> connection, const std::string& name, MQLONG options)
        : link(std::move(connection)), object(link->handle, name, options) {}

    std::shared_ptr<Link> link;
    Object object;
};

}  // namespace detail
}  // namespace quoin::kit
