#include "server/command_server.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "engine/vouchers.hpp"
#include "security/accounts.hpp"
#include "server/command_run.hpp"
#include "server/parts.hpp"

namespace quoin::server {

CommandServer::CommandServer(Parts& parts, admin::Host& host) : parts_(parts), host_(host) {}

CommandServer::~CommandServer() = default;

admin::Attempt<void> CommandServer::start() {
    is_running_ = true;
    advance();
    return is_running_ ? admin::Attempt<void>{}
                       : admin::failure(admin::Cause::queue_manager, {}, trouble_);
}

void CommandServer::stop() {
    is_running_ = false;
    if (is_in_call_) {
        connection_->stop_waiting();
    } else {
        advance();
    }
}

void CommandServer::advance() {
    if (is_in_call_) {
        return;
    }
    if (!is_running_) {
        connection_.reset();
    } else if (!connection_) {
        open();
    } else if (!run_) {
        get();
    }
}

void CommandServer::open() {
    auto connection = parts_.queue_manager().connect(command_server_acting_as(
        {.user = std::string{security::administrator_name}, .is_administrator = true}));
    if (!connection) {
        give_up(connection.error());
        return;
    }
    connection_ = std::move(*connection);
    is_in_call_ = true;
    connection_->open({.name = QueueName{engine::command_queue_name}}, {MQOO_INPUT_EXCLUSIVE},
                      [this](const Outcome<engine::Opened>& opened) {
                          is_in_call_ = false;
                          if (opened) {
                              queue_ = opened->handle;
                          } else {
                              give_up(opened.error());
                          }
                          advance();
                      });
}

/// Outside syncpoint, so that no command runs twice, whenever the process may end.
void CommandServer::get() {
    const engine::GetRequest request{.options = {MQGMO_WAIT | MQGMO_NO_SYNCPOINT |
                                                 MQGMO_NO_PROPERTIES | MQGMO_ACCEPT_TRUNCATED_MSG},
                                     .wait_interval = MQWI_UNLIMITED,
                                     .buffer_length = admin::pcf::longest_command};
    is_in_call_ = true;
    connection_->get(queue_, request, [this](Outcome<engine::Delivery> delivery) {
        is_in_call_ = false;
        if (delivery) {
            serve(std::move(*delivery));
        } else if (delivery.error().reason == Reason::object_changed) {
            connection_.reset();
        } else if (delivery.error().reason != Reason::no_msg_available &&
                   delivery.error().reason != Reason::object_damaged) {
            give_up(delivery.error());
        }
        advance();
    });
}

void CommandServer::serve(engine::Delivery delivery) {
    run_ = std::make_unique<CommandRun>(parts_, host_, std::move(delivery), [this] {
        parts_.loop.soon([this] {
            run_.reset();
            advance();
        });
    });
    // The get may have ended inside the sender's own put.
    parts_.loop.soon([this] { run_->begin(); });
}

void CommandServer::give_up(const Refusal& refusal) {
    is_running_ = false;
    trouble_ =
        fmt::format("The command server has ended, since {} gives {}: {}",
                    engine::command_queue_name, name_of(refusal.reason), refusal.explanation);
    if (refusal.reason != Reason::q_mgr_stopping) {
        parts_.log.warning(trouble_ + ". Start it again with strmqcsv");
    }
}

}  // namespace quoin::server
