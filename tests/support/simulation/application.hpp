// A connection to a rig whose calls wait for their answers, as an application's do.
#pragma once

#include <memory>
#include <string_view>

#include "engine/connection.hpp"
#include "engine/xa/requests.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

class Application {
public:
    explicit Application(Rig& rig, std::string_view user = "alice")
        : connection(
              rig.queue_manager->connect({.user = UserName{user}, .name = ApplicationName{"test"}})
                  .value()),
          rig_(rig) {}

    Outcome<engine::Opened> open(const engine::ObjectReference& object, std::int32_t options) {
        return rig_.await<engine::Opened>(
            [&](auto done) { connection->open(object, {options}, std::move(done)); });
    }

    Outcome<engine::Opened> open(std::string_view queue, std::int32_t options) {
        return open({.name = QueueName{queue}}, options);
    }

    Outcome<engine::Closed> close(engine::HandleId handle, std::int32_t options = MQCO_NONE) {
        return rig_.await<engine::Closed>(
            [&](auto done) { connection->close(handle, {options}, std::move(done)); });
    }

    Outcome<engine::Accepted> put(engine::HandleId handle, const engine::PutRequest& request) {
        return rig_.await<engine::Accepted>(
            [&](auto done) { connection->put(handle, request, std::move(done)); });
    }

    Outcome<engine::Accepted> put_one(std::string_view queue, const engine::PutRequest& request) {
        return rig_.await<engine::Accepted>([&](auto done) {
            connection->put_one({.name = QueueName{queue}}, request, std::move(done));
        });
    }

    Outcome<engine::Delivery> get(engine::HandleId handle, const engine::GetRequest& request) {
        return rig_.await<engine::Delivery>(
            [&](auto done) { connection->get(handle, request, std::move(done)); });
    }

    Outcome<engine::Inquired> inquire(engine::HandleId handle,
                                      const engine::InquireRequest& request) {
        return rig_.await<engine::Inquired>(
            [&](auto done) { connection->inquire(handle, request, std::move(done)); });
    }

    Outcome<void> set(engine::HandleId handle, const engine::SetRequest& request) {
        return rig_.await<void>(
            [&](auto done) { connection->set(handle, request, std::move(done)); });
    }

    Outcome<void> commit() {
        return rig_.await<void>([&](auto done) { connection->commit(std::move(done)); });
    }

    Outcome<void> back_out() {
        return rig_.await<void>([&](auto done) { connection->back_out(std::move(done)); });
    }

    engine::XaAnswer xa(const engine::XaRequest& request) {
        return rig_
            .await<engine::XaAnswer>([&](auto done) { connection->xa(request, std::move(done)); })
            .value();
    }

    Outcome<engine::XaAnswer> list_branches() {
        return rig_.await<engine::XaAnswer>(
            [&](auto done) { connection->list_branches(std::move(done)); });
    }

    Outcome<void> disconnect() {
        return rig_.await<void>([&](auto done) { connection->disconnect(std::move(done)); });
    }

    /// Reset it to lose the connection.
    std::unique_ptr<engine::Connection> connection;

private:
    Rig& rig_;
};

}  // namespace quoin::simulation
