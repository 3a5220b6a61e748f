// A store on its own, on the simulated disk.
#pragma once

#include <map>
#include <string>

#include <gtest/gtest.h>

#include "store/files.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::store {

using simulation::must;

class StoreTest : public testing::Test {
protected:
    /// Each message's body, or the explanation of why it cannot be read.
    using Bodies = std::map<Serial, std::string>;

    StoreTest() { must(reopen()); }

    Result<void> reopen() {
        rig.kill();
        return Store::open(rig.disk, rig.runtime, rig.diagnostics, rig.settings)
            .map([this](std::unique_ptr<Store> opened) { rig.store = std::move(opened); });
    }

    Outcome<const Message*> stage(std::string_view body,
                                  Durability durability = Durability::persistent) {
        return rig.await<const Message*>([&](auto done) {
            rig.store->stage({}, durability, {.body = SharedBytes::copy_of(bytes_of(body))},
                             std::move(done));
        });
    }

    Outcome<const Message*> put(std::string_view body,
                                Durability durability = Durability::persistent) {
        return stage(body, durability).map([this](const Message* message) {
            Transaction transaction;
            transaction.enqueue(*message);
            commit(transaction);
            return message;
        });
    }

    void remove(const Message* message) {
        Transaction transaction;
        transaction.remove(*message);
        commit(transaction);
    }

    void commit(const Transaction& transaction) {
        rig.store->commit(transaction);
        rig.await_durable();
    }

    std::string body_of(const Message& message) {
        const Content* cached = rig.store->content_of(message);
        const Outcome<Content> content =
            cached != nullptr ? *cached : rig.await<Content>([&](auto done) {
                rig.store->load(message, {}, std::move(done));
            });
        return content ? std::string{text_of(content->body.view())} : content.error().explanation;
    }

    Bodies bodies() {
        Bodies found;
        rig.store->for_each_message(
            [&](const Message& message) { found[message.serial] = body_of(message); });
        return found;
    }

    /// Passes messages through until the log has moved on by this much.
    void churn(std::size_t bytes) {
        const std::string body(7'000, 'c');
        for (std::size_t passed = 0; passed < bytes; passed += body.size()) {
            remove(put(body).value());
        }
    }

    simulation::Rig rig;
};

}  // namespace quoin::store
