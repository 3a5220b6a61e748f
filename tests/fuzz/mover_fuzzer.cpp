// uses: networked
// After a valid start, a partner sends whatever the input says to a real receiver or sender. Its
// flows start out well formed and are then spoiled, which reaches far deeper than raw bytes would.
#include <cstdint>

#include "base/invariant.hpp"
#include "channel/outlet.hpp"
#include "tests/support/network/impostor.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

const ChannelName channel_name{"A.B"};

class Session {
public:
    explicit Session(ByteView input) : choices_(input, wire::ByteOrder::little) {
        const std::uint8_t how = byte();
        node_.define("QLOCAL(DEAD)");
        node_.define((how & 1U) != 0 ? "QMGR() DEADQ(DEAD)" : "QMGR() MAXUMSGS(50)");
        node_.define(is_sender_ ? "SDR(A.B) XMITQ(B) CONNAME(B) BATCHHB(500) SHORTTMR(0)"
                                : "RCVR(A.B) MRRTY(1)");
        node_.define(is_sender_ ? "QLOCAL(B) USAGE(XMITQ)" : "QLOCAL(IN) MAXDEPTH(3)");
        if (is_sender_) {
            node_.define("QREMOTE(OUT) RNAME(IN) RQMNAME(B)");
            invariant(node_.channels().start(channel_name).has_value(), "a sender starts");
        }
        begin();
    }

    void run() {
        for (int steps = 0; steps < 50 && !choices_.at_end(); ++steps) {
            act();
            partner_.heard.clear();
        }
        static_cast<void>(node_.channels().stop(channel_name, {}));
        partner_.hang_up();
        world_.run_for(std::chrono::minutes{20});
        invariant(node_.channels().is_quiet(), "no channel outlives its socket");
        invariant(world_.network.open_sockets(node_.host) == 0, "no socket is left open");
        for (const std::string& line : node_.rig().diagnostics.lines) {
            // The engine leaves its own lines for the server's log to escape.
            invariant(line.find(channel_name.view()) == std::string::npos ||
                          line == channel::printable(line),
                      "a channel logs only printable text");
        }
    }

private:
    std::uint8_t byte() { return choices_.read<std::uint8_t>(); }

    void begin() {
        partner_.hang_up();
        is_sender_ ? partner_.begin_receiving(node_.status("A.B").committed)
                   : partner_.begin_sending_to("B");
    }

    void act() {
        const std::uint8_t action = byte();
        if (action % 8 == 0) {
            begin();
        } else if (action % 8 == 1) {
            world_.run_for(std::chrono::seconds{action * 3});
        } else if (action % 8 == 2 && is_sender_) {
            node_.put("OUT", std::string(action, 'x'), action < 192 ? persistent : fleeting);
            world_.settle();
        } else {
            Bytes bytes = well_formed();
            for (int spoiled = action / 64; spoiled > 0 && !bytes.empty(); --spoiled) {
                const std::size_t place = choices_.read<std::uint16_t>() % bytes.size();
                bytes[place] = std::byte{byte()};
            }
            partner_.send(bytes);
        }
    }

    Bytes well_formed() {
        const engine::BatchMark current = node_.status("A.B").current;
        const std::int32_t next = (current.sequence_number % 999'999'999) + 1;
        const std::uint8_t value = byte();
        const auto flow = [&](SegmentType type, std::uint8_t flags, const auto& fields) {
            return encode_flow({.type = type, .flags = flags, .batch = is_sender_ ? current.id : 7},
                               fields);
        };
        switch (byte() % 10) {
            case 0:
            case 1:
                return encode_message(next, 7, transmission_of("text", descriptor(value)));
            case 2:
                return flow(SegmentType::status, flag::confirm, wire::Nothing{});
            case 3:
                return flow(SegmentType::status, value,
                            wire::BatchFailure{.acceptable_count = byte()});
            case 4:
                return flow(SegmentType{value}, byte(), wire::SequenceNumber{next});
            case 5:
                return flow(SegmentType::heartbeat, value, wire::Nothing{});
            case 6:
                return flow(SegmentType::explanation, flag::whole, wire::Explanation{"why"});
            case 7:
                return piece(next, value);
            case 8:
                return flow(SegmentType::initial_data, value, partner_.terms);
            default:
                const ByteView raw = choices_.raw(value);
                return {raw.begin(), raw.end()};
        }
    }

    static message::Descriptor descriptor(std::uint8_t value) {
        message::Descriptor chosen = value % 2 == 0 ? persistent : fleeting;
        chosen.report = ((value & 2U) != 0 ? MQRO_DISCARD_MSG : 0) |
                        ((value & 4U) != 0 ? MQRO_EXCEPTION_WITH_DATA | MQRO_COA : 0);
        chosen.reply_queue = QueueName{"DEAD"};
        chosen.group.flags = (value & 8U) != 0 ? MQMF_SEGMENTATION_ALLOWED : 0;
        return chosen;
    }

    /// The first or the second half of a message.
    static Bytes piece(std::int32_t sequence_number, std::uint8_t value) {
        const Bytes whole = transmission_of("text");
        const auto half = static_cast<std::uint32_t>(whole.size() / 2);
        const std::uint32_t number = value % 2;
        return encode_flow({.type = SegmentType::message,
                            .flags = number == 0 ? flag::first : flag::last,
                            .batch = 7},
                           wire::MessageHeader{sequence_number, half, number, 2 * half},
                           ByteView{whole}.subspan(number * half, half));
    }

    wire::Reader choices_;
    const bool is_sender_ = byte() % 2 == 1;
    World world_;
    Node& node_ = world_.add(is_sender_ ? "A" : "B");
    Impostor partner_{world_, is_sender_ ? "B" : "A"};
};

}  // namespace
}  // namespace quoin::simulation

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    quoin::simulation::Session{std::as_bytes(std::span{data, size})}.run();
    return 0;
}
