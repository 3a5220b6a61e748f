// The round-trip workload on RabbitMQ, through librabbitmq. The address is a loopback port.
//
// It is written as RabbitMQ likes it best: messages are pushed to consumers, and each requester
// has a reply queue of its own, since AMQP cannot select by correlation identifier. Persistent
// runs use quorum queues and tx.commit; the others use classic queues and no acknowledgements.
#include <mutex>
#include <string>

#include <amqp.h>
#include <amqp_tcp_socket.h>
#include <fmt/core.h>
#include <sys/time.h>

#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr amqp_channel_t channel = 1;

amqp_bytes_t bytes_of(std::string_view text) {
    return {text.size(), const_cast<char*>(text.data())};
}

std::string_view text_of(amqp_bytes_t bytes) {
    return {static_cast<const char*>(bytes.bytes), bytes.len};
}

void check(int status, std::string_view call) {
    if (status != AMQP_STATUS_OK) {
        fail(fmt::format("{}: {}", call, amqp_error_string2(status)));
    }
}

void check(const amqp_rpc_reply_t& reply, std::string_view call) {
    if (reply.reply_type == AMQP_RESPONSE_SERVER_EXCEPTION) {
        fail(fmt::format("{}: the broker sent {}", call, amqp_method_name(reply.reply.id)));
    }
    if (reply.reply_type != AMQP_RESPONSE_NORMAL) {
        fail(fmt::format("{}: {}", call, amqp_error_string2(reply.library_error)));
    }
}

class AmqpConnection {
public:
    explicit AmqpConnection(const Settings& settings)
        : state_(amqp_new_connection()), persistent_(settings.persistent) {
        const auto port = static_cast<int>(parse_count(settings.address));
        check(amqp_socket_open(amqp_tcp_socket_new(state_), "127.0.0.1", port), "connect");
        check(amqp_login(state_, "/", 0, AMQP_DEFAULT_FRAME_SIZE, 0, AMQP_SASL_METHOD_PLAIN,
                         "guest", "guest"),
              "login");
        amqp_channel_open(state_, channel);
        check_last("channel.open");
        if (persistent_) {
            amqp_tx_select(state_, channel);
            check_last("tx.select");
        }
    }

    ~AmqpConnection() {
        amqp_destroy_envelope(&envelope_);
        check(amqp_connection_close(state_, AMQP_REPLY_SUCCESS), "connection.close");
        amqp_destroy_connection(state_);
    }

    AmqpConnection(const AmqpConnection&) = delete;
    AmqpConnection& operator=(const AmqpConnection&) = delete;

    /// Returns the queue's full name, which includes its type.
    std::string declare(std::string_view purpose) {
        // A quorum queue that another connection is still making can refuse a consumer.
        static std::mutex one_at_a_time;
        const std::scoped_lock lock{one_at_a_time};
        const std::string_view type = persistent_ ? "quorum" : "classic";
        std::string name = fmt::format("{}.{}", type, purpose);
        amqp_table_entry_t argument{.key = bytes_of("x-queue-type")};
        argument.value.kind = AMQP_FIELD_KIND_UTF8;
        argument.value.value.bytes = bytes_of(type);
        amqp_queue_declare(state_, channel, bytes_of(name), /*passive=*/0, /*durable=*/1,
                           /*exclusive=*/0, /*auto_delete=*/0, {1, &argument});
        check_last("queue.declare");
        return name;
    }

    void subscribe(std::string_view queue) {
        // With one at a time, a request never waits behind another while a responder is idle.
        constexpr std::uint16_t prefetch = 1;
        amqp_basic_qos(state_, channel, 0, prefetch, /*global=*/0);
        check_last("basic.qos");
        amqp_basic_consume(state_, channel, bytes_of(queue), amqp_empty_bytes, /*no_local=*/0,
                           /*no_ack=*/!persistent_, /*exclusive=*/0, amqp_empty_table);
        check_last("basic.consume");
    }

    void publish(std::string_view queue, amqp_basic_properties_t properties,
                 std::string_view body) {
        properties._flags |= AMQP_BASIC_DELIVERY_MODE_FLAG;
        properties.delivery_mode =
            persistent_ ? AMQP_DELIVERY_PERSISTENT : AMQP_DELIVERY_NONPERSISTENT;
        check(amqp_basic_publish(state_, channel, amqp_empty_bytes, bytes_of(queue),
                                 /*mandatory=*/0, /*immediate=*/0, &properties, bytes_of(body)),
              "basic.publish");
    }

    /// The next message, valid until the next call, or null. Its acknowledgement awaits commit().
    const amqp_message_t* receive(std::chrono::milliseconds wait) {
        amqp_destroy_envelope(&envelope_);
        envelope_ = {};
        amqp_maybe_release_buffers(state_);
        timeval timeout{wait.count() / 1000, wait.count() % 1000 * 1000};
        const amqp_rpc_reply_t reply = amqp_consume_message(state_, &envelope_, &timeout, 0);
        if (reply.library_error == AMQP_STATUS_TIMEOUT) {
            return nullptr;
        }
        check(reply, "basic.deliver");
        if (persistent_) {
            check(amqp_basic_ack(state_, channel, envelope_.delivery_tag, 0), "basic.ack");
        }
        return &envelope_.message;
    }

    void commit() {
        if (persistent_) {
            amqp_tx_commit(state_, channel);
            check_last("tx.commit");
        }
    }

private:
    void check_last(std::string_view call) { check(amqp_get_rpc_reply(state_), call); }

    amqp_connection_state_t state_;
    bool persistent_;
    amqp_envelope_t envelope_{};
};

class AmqpRequester : public Requester {
public:
    AmqpRequester(const Settings& settings, std::size_t number)
        : connection_(settings),
          requests_(connection_.declare("requests")),
          replies_(connection_.declare(fmt::format("replies.{}", number))) {
        connection_.subscribe(replies_);
    }

    std::string_view round_trip(std::string_view body) override {
        const std::string identifier = std::to_string(++sent_);
        connection_.publish(requests_,
                            {._flags = AMQP_BASIC_REPLY_TO_FLAG | AMQP_BASIC_MESSAGE_ID_FLAG,
                             .reply_to = bytes_of(replies_),
                             .message_id = bytes_of(identifier)},
                            body);
        connection_.commit();

        const amqp_message_t* reply = connection_.receive(reply_patience);
        if (reply == nullptr || text_of(reply->properties.correlation_id) != identifier) {
            fail("a reply never came");
        }
        connection_.commit();
        return text_of(reply->body);
    }

private:
    AmqpConnection connection_;
    std::string requests_;
    std::string replies_;
    std::uint64_t sent_ = 0;
};

class AmqpResponder : public Responder {
public:
    explicit AmqpResponder(const Settings& settings) : connection_(settings) {
        connection_.subscribe(connection_.declare("requests"));
    }

    void answer_one() override {
        if (const amqp_message_t* request = connection_.receive(responder_patience)) {
            connection_.publish(text_of(request->properties.reply_to),
                                {._flags = AMQP_BASIC_CORRELATION_ID_FLAG,
                                 .correlation_id = request->properties.message_id},
                                text_of(request->body));
            connection_.commit();
        }
    }

private:
    AmqpConnection connection_;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<AmqpRequester, AmqpResponder>());
}
