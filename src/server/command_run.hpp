// One message from the command queue: whose authority it has, its running, and its replies.
// The command server owns it, until it is done or the event loop has stopped. Engine thread only.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "admin/pcf/order.hpp"
#include "engine/connection.hpp"
#include "engine/vouchers.hpp"
#include "security/password_checker.hpp"

namespace quoin::server {

struct Parts;

engine::Application command_server_acting_as(security::Identity identity);

class CommandRun {
public:
    CommandRun(Parts& parts, admin::Host& host, engine::Delivery delivery, Job done);

    void begin();

private:
    using Step = void (CommandRun::*)();

    void look_up(std::string user, bool may_be_owner, Step next);
    void choose_user();
    void run_for_named_user();
    void run();
    void refresh_tls();
    void report(const admin::Attempt<admin::Shown>& outcome);
    void refuse(std::int32_t reason, std::string_view explanation);
    void answer(admin::pcf::Answer answer);
    void put_next_reply();
    void set_aside(const engine::PutRequest& reply, const Refusal& refusal);
    void reject(Reason reason, std::string_view explanation);
    [[nodiscard]] const message::Descriptor& descriptor() const { return delivery_.descriptor; }

    Parts& parts_;
    admin::Host& host_;
    engine::Delivery delivery_;
    Job done_;

    engine::Sender sender_;
    security::Request look_up_;
    /// The sender, until it has been allowed to act as another.
    security::Identity user_;
    tl::expected<admin::pcf::Order, admin::pcf::Answer> order_;

    admin::pcf::Replies replies_;
    std::size_t put_count_ = 0;
    bool has_lost_a_reply_ = false;
    Outcome<std::unique_ptr<engine::Connection>> connection_;
};

}  // namespace quoin::server
