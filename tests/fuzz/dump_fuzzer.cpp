// uses: dump
// Any bytes give the same messages and fault in whatever pieces they arrive, and any message comes
// back from its own dump.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/invariant.hpp"
#include "base/names.hpp"
#include "dump/reader.hpp"
#include "dump/writer.hpp"
#include "message/mqmd_fields.hpp"

namespace {

using namespace quoin;
using dump::Message;

struct Reading {
    std::vector<Message> messages;
    std::string fault;
};

Reading read_in_pieces(std::string_view bytes, std::size_t piece_size) {
    dump::Reader reader;
    Reading reading;
    for (std::size_t start = 0; start < bytes.size(); start += piece_size) {
        std::ranges::move(reader.read(bytes.substr(start, piece_size)),
                          std::back_inserter(reading.messages));
    }
    std::ranges::move(reader.finish(), std::back_inserter(reading.messages));
    reading.fault = reader.fault().value_or(Error{}).message;
    return reading;
}

bool is_same(const Message& left, const Message& right) {
    const auto agrees = [&](const message::MqmdField& field) {
        const std::string_view one = field.bytes_in(left.descriptor);
        const std::string_view other = field.bytes_in(right.descriptor);
        return field.kind == message::MqmdField::Kind::text ? unpadded(one) == unpadded(other)
                                                            : one == other;
    };
    return left.data == right.data && std::ranges::all_of(message::mqmd_fields(), agrees);
}

void check_round_trip(std::string_view bytes, dump::DataStyle style) {
    Message message{.data = std::string{bytes}};
    bytes.copy(reinterpret_cast<char*>(&message.descriptor), sizeof message.descriptor);
    std::string file = dump::heading(bytes.substr(0, 48), "Q");
    dump::append_message(file, message.descriptor, message.data, style);
    const Reading whole = read_in_pieces(file, file.size());
    invariant(whole.fault.empty() && whole.messages.size() == 1 &&
                  is_same(whole.messages.front(), message),
              "a message comes back from its dump");
    file.resize(file.size() - 2 - (bytes.size() % (file.size() - 2)));
    invariant(read_in_pieces(file, file.size()).messages.empty(),
              "a dump that is cut short gives no part of its last message");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    const Reading whole = read_in_pieces(bytes, size);
    const Reading pieces = read_in_pieces(bytes, 1 + (size % 7));
    invariant(whole.fault.empty() || whole.fault.starts_with("line "), "a fault has a place");
    invariant(
        whole.fault == pieces.fault && std::ranges::equal(whole.messages, pieces.messages, is_same),
        "the pieces do not matter");
    check_round_trip(bytes, static_cast<dump::DataStyle>(size % 2 == 0));
    return 0;
}
