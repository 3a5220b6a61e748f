// Changes to the store that happen together or not at all. Nothing happens until Store::commit.
#pragma once

#include <string_view>
#include <vector>

#include "store/message.hpp"
#include "store/records.hpp"

namespace quoin::store {

class Transaction {
public:
    /// Puts a staged message on its queue.
    void enqueue(const Message& message) {
        if (message.is_persistent()) {
            add(Effect::enqueue, message.serial);
        }
    }

    /// The commit destroys the message.
    void remove(const Message& message) {
        removed_.push_back(message.serial);
        if (message.is_persistent()) {
            add(Effect::remove, message.serial);
        }
    }

    /// Has a restart keep the message, committed or not, and say who holds it. That lasts until it
    /// is enqueued, removed or released.
    void hold(const Message& message, Holder holder) {
        if (message.is_persistent()) {
            add(Effect::hold, message.serial, holder);
        }
    }

    /// Leaves a message as it was before it was held.
    void release(const Message& message) {
        if (message.is_persistent()) {
            add(Effect::release, message.serial);
        }
    }

    /// Stores a small value, such as an object's definition, under a key.
    void define(std::string_view key, ByteView value) { add(Effect::define, key, value); }
    void undefine(std::string_view key) { add(Effect::undefine, key); }

    /// Whether it changes anything that outlives a restart, and so must wait for the disk.
    [[nodiscard]] bool is_persistent() const { return !effects_.empty(); }

private:
    friend class Store;

    template <typename... Fields>
    void add(Effect effect, const Fields&... fields) {
        Encoder{effects_}(effect, fields...);
    }

    Bytes effects_;
    std::vector<Serial> removed_;
};

}  // namespace quoin::store
