// uses: channel login simulated
// Two clients do whatever the input says to a real engine. Their calls start out well formed and
// are then spoiled, which reaches far deeper than raw bytes would.
#include <array>
#include <cstdint>

#include "channel/outlet.hpp"
#include "login/checker.hpp"
#include "tests/channel/client.hpp"
#include "tests/support/simulation/rig.hpp"
#include "wire/credentials.hpp"
#include "wire/pushing.hpp"
#include "wire/subscription_calls.hpp"
#include "wire/xa_calls.hpp"

namespace quoin::channel::testing {
namespace {

using wire::SegmentType;

/// The fuzzer's input. Past its end it gives zeros.
class Choices {
public:
    explicit Choices(ByteView input) : reader_(input, wire::ByteOrder::little) {}

    [[nodiscard]] bool are_left() const { return !reader_.at_end(); }
    std::uint8_t byte() { return reader_.read<std::uint8_t>(); }
    std::uint16_t word() { return reader_.read<std::uint16_t>(); }
    ByteView bytes() { return reader_.raw(byte()); }

private:
    wire::Reader reader_;
};

const wire::ObjectDescriptor queue{.version = 4, .name = QueueName{"SYSTEM.DEFAULT.LOCAL.QUEUE"}};
const wire::ObjectDescriptor topic{.version = 4, .type = MQOT_TOPIC, .object_string = {"t/a"}};
constexpr std::int32_t any_use =
    MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET;

/// The request of a private verb. An open's fields serve for all of them.
struct PrivateRequest {
    std::int32_t verb;

    static void layout(wire::Writer& writer, const PrivateRequest& self) {
        writer(self.verb, 1, 0, ShortText<4>{"SPOU"}, 1, 12, ShortText<4>{"SPOI"}, 2, 500);
        writer(ShortText<4>{"LPOO"}, 3, any_use);
        writer.unused(76);
        writer(queue);
    }
};

/// Few XIDs, and mostly the flags that suit the call, so that branches get far.
Bytes xa_call(Client& client, std::uint8_t value, std::uint8_t variant) {
    constexpr std::array<std::uint32_t, 8> all_flags{
        xa_flag::join,    xa_flag::resume,    xa_flag::suspend,  xa_flag::fail,
        xa_flag::success, xa_flag::one_phase, xa_flag::end_scan, xa_flag::start_scan};
    const auto type = SegmentType{static_cast<std::uint8_t>(0xA1 + (value % 10))};
    const std::uint32_t usual = type == SegmentType::xa_end ? xa_flag::success : 0;
    const std::uint32_t flags = variant < 128 ? usual : all_flags.at(variant % 8);
    // xa_recover reads the format as its count.
    return client.encode_call(type, wire::CallHeader{.reason = static_cast<Reason>(flags)},
                              wire::XidField{{.format = value / 100, .global = Bytes(3)}});
}

Bytes resolution(Client& client, std::uint8_t value, ByteView number) {
    const auto verb = value % 2 == 0 ? wire::AdministrationCall::Verb::list_transactions
                                     : wire::AdministrationCall::Verb::resolve_transaction;
    return client.encode_call(
        SegmentType::administration, 0,
        wire::AdministrationCall{verb, value / 64, static_cast<std::uint32_t>(number.size())},
        number);
}

Bytes well_formed(Client& client, Choices& choices) {
    const std::int32_t handle = choices.byte() % 8;
    const std::uint8_t value = choices.byte();
    const auto call = [&](SegmentType type, const auto& fields, std::size_t size = 0) {
        return client.encode_call(type, handle, fields, Bytes(size));
    };
    const wire::PutCall put{
        .descriptor = {.fields = {.persistence = message::Persistence{value % 3}}},
        .options = {.options = (value % 4) | (value % 5 == 0 ? MQPMO_ASYNC_RESPONSE : 0)},
        .length = value * value * 1U};
    wire::PutCall publication = put;
    publication.options.options |= handle % 2 == 0 ? MQPMO_RETAIN : 0;
    switch (choices.byte() % 27) {
        case 0:
            return client.encode_flow(client.header(SegmentType::initial_data), client.offer);
        case 1:
            client.conversation = value % 4;
            return client.encode_flow(
                client.header(SegmentType::socket_action),
                wire::SocketAction{client.conversation, wire::SocketAction::Kind{handle}});
        case 2:
            return call(SegmentType::connect, wire::ConnectCall{.extras = wire::ConnectExtras{}});
        case 3:
            return call(SegmentType::open, wire::OpenCall{queue, any_use, wire::OpenExtras{2}});
        case 4:
            return call(SegmentType::put, put, put.length);
        case 5:
            return call(SegmentType::put_one, wire::PutOneCall{queue, put}, put.length);
        case 6:
            return call(SegmentType::get,
                        wire::GetCall{
                            {1 + (value / 128)}, {4, value % 128, MQWI_UNLIMITED}, choices.word()});
        case 7:
            return call(SegmentType::inquire, wire::InquireCall{{value, MQCA_Q_NAME}, 1, 48});
        case 8:
            return call(SegmentType::set, wire::AttributeList{{value}, {1}, 64}, 64);
        case 9:
            return call(SegmentType::private_call, PrivateRequest{value});
        case 10:
            return call(SegmentType::administration,
                        wire::AdministrationCall{wire::AdministrationCall::Verb{handle}, 0, value},
                        value);
        case 11:
            return call(SegmentType{static_cast<std::uint8_t>(0x80 + (value % 16))},
                        wire::CloseCall{});
        case 12:
            return client.encode_flow(client.header(SegmentType{value}), wire::UserData{});
        case 13:
            return call(SegmentType::subscribe,
                        wire::SubscribeCall{{.destination = handle},
                                            {.options = value % 64,
                                             .object_string = {"t/#"},
                                             .name = {std::to_string(handle)}}});
        case 14:
            return call(SegmentType::put_one, wire::PutOneCall{topic, publication}, put.length);
        case 15:
            return call(SegmentType::subscription_request, wire::PublicationRequestCall{});
        case 16:
            return client.encode_flow(
                client.header(SegmentType::request_messages),
                wire::MessageRequest{.version = 1 + (value % 2),
                                     .handle = handle,
                                     .room = value * 8,
                                     .longest = choices.word() - 1,
                                     .options = value % 128,
                                     .wait_interval = choices.byte() * 100,
                                     .status = value % 3,
                                     .flags = value / 128 | wire::MessageRequest::has_selection,
                                     .received = choices.byte() % 4U});
        case 17:
        case 18:
            return client.encode_flow(
                client.header(SegmentType::notification),
                wire::Notification{handle, wire::Notification::Code{value % 10}, value / 10});
        case 19:
            return call(SegmentType::check_consumer,
                        wire::ConsumerCheck{0, wire::GetCall{.options = {.options = value}}});
        case 20:
            return client.encode_flow(
                client.header(SegmentType::credentials),
                wire::Credentials{handle, "app", std::string(value % 3, 'p')});
        case 21:
        case 22:
        case 23:
        case 24:
            return xa_call(client, value, choices.byte());
        case 25:
            return resolution(client, value, choices.bytes());
        default:
            const ByteView raw = choices.bytes();
            return {raw.begin(), raw.end()};
    }
}

void send_something(Client& client, Choices& choices) {
    Bytes bytes = well_formed(client, choices);
    const std::uint8_t manner = choices.byte();
    client.extra_flags = manner % 4 == 3 ? wire::flag::chained : 0;  // For the next call.
    for (int spoiled = manner / 64; spoiled > 0 && !bytes.empty(); --spoiled) {
        bytes[choices.word() % bytes.size()] = std::byte{choices.byte()};
    }
    const std::size_t cut = bytes.size() * choices.byte() / 256;
    client.link->receive(ByteView{bytes}.first(cut));
    client.link->receive(ByteView{bytes}.subspan(cut));
}

void restart(std::optional<Client>& client, Service& service, std::uint8_t how) {
    const bool local = (how & 1U) != 0;
    client.emplace(service, Peer{local ? Peer::Kind::local : Peer::Kind::tcp, "user", "there"});
    client->offer.product = (how & 2U) != 0 ? wire::this_product : client->offer.product;
    client->offer.heartbeat_seconds = local ? 0 : 300;
    client->offer.conversations = local ? 0 : 10;
    client->order = (how & 4U) != 0 ? wire::ByteOrder::big : wire::ByteOrder::little;
    if ((how & 8U) == 0) {
        client->flow(SegmentType::initial_data, client->offer);
        client->call(SegmentType::connect, 0, wire::ConnectCall{});
        client->call(SegmentType::open, 0, wire::OpenCall{queue, any_use});
        client->flow(SegmentType::notification,
                     wire::Notification{.code = wire::Notification::Code::connection_state,
                                        .value = how / 64});
        if ((how & 48U) == 48U) {
            client->call(SegmentType::xa_open, 0, wire::Nothing{});
            client->link->receive(xa_call(*client, 0, 0));
            client->call(SegmentType::put, 2,
                         wire::PutCall{.options = {.options = MQPMO_SYNCPOINT}});
        }
    }
}

/// The password is `p`, under the cheapest hash that there is.
Result<std::string> users_file() {
    return "app:$argon2id$v=19$m=8,t=1,p=1$lMa5TqD0xxwVNZrEib3HK"
           "A$JHSS0gkug3eesJeZSjz+f4WdpiBDoQUfHVPmaPPGcyA";
}

void run(Choices choices) {
    simulation::Rig rig;
    invariant(rig.start().has_value(), "a new queue manager starts");
    open_system_channels(*rig.queue_manager);
    PendingAdministration administration;
    login::Checker passwords{rig.runtime, {.read_users = users_file}};
    Service service{*rig.queue_manager, rig.runtime, rig.diagnostics, administration, &passwords};
    std::array<std::optional<Client>, 2> clients;
    for (int steps = 0; steps < 100 && choices.are_left(); ++steps) {
        const std::uint8_t step = choices.byte();
        std::optional<Client>& client = clients.at(step % 2);
        const int action = (step / 2) % 16;
        if (!client || client->closed || action == 0) {
            restart(client, service, choices.byte());
        } else if (action == 1) {
            rig.runtime.pass(std::chrono::seconds{2 * choices.byte()});
        } else if (action == 2) {
            client->is_reading = !client->is_reading;
            client->read_backlog();
        } else if (action == 3 && administration.finish) {
            std::exchange(administration.finish, nullptr)({.text = "done"});
        } else if (!client->paused) {
            send_something(*client, choices);
        }
        client->received.clear();
        if (step < 192) {
            rig.runtime.run_until_idle();
        }
    }
    for (std::optional<Client>& client : clients) {
        client.reset();
    }
    rig.runtime.run_until_idle();
    invariant(rig.queue_manager->connection_count() == 0, "no connection outlives its socket");
    invariant(!rig.diagnostics.fatal_error, "no client can stop the queue manager");
    for (const std::string& line : rig.diagnostics.lines) {
        invariant(line == printable(line), "the log has only printable text");
    }
}

}  // namespace
}  // namespace quoin::channel::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin::channel::testing;
    run(Choices{std::as_bytes(std::span{data, size})});
    return 0;
}
