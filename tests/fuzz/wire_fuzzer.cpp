// uses: wire
// No bytes upset a decoder, and whatever decodes can be encoded again without changing.
#include <cstdint>

#include "base/invariant.hpp"
#include "wire/control.hpp"
#include "wire/credentials.hpp"
#include "wire/descriptor_extension.hpp"
#include "wire/private_calls.hpp"
#include "wire/splitting.hpp"
#include "wire/xa_calls.hpp"

namespace quoin::wire {
namespace {

template <typename Structure>
void check_stable(Reader reader) {
    const auto value = reader.read<Structure>();
    if (!reader.ok()) {
        return;
    }
    Writer first{ByteOrder::big};
    first(value);
    Reader again{first.view(), ByteOrder::big};
    Writer second{ByteOrder::big};
    second(again.read<Structure>());
    invariant(again.ok() && std::ranges::equal(first.view(), second.view()),
              "what was encoded decodes to the same");
}

template <typename... Structures>
void check_all_stable(const Reader& reader) {
    (check_stable<Structures>(reader), ...);
}

template <typename Call>
void answer_private_call(Reader reader) {
    Call call{reader.read<PrivateEnvelope>()};
    reader(call);
    if (reader.ok()) {
        Writer{}(call);
    }
}

void decode_every_way(Reader reader) {
    check_all_stable<InitialData, UserData, Credentials, Status, SocketAction, Explanation,
                     ConnectCall, OpenCall, PutCall, PutOneCall, GetCall, InquireCall,
                     AttributeList, StatisticsCall, SubscribeCall, PublicationRequestCall,
                     AdministrationCall>(reader);
    check_stable<XidField>(reader);
    message::Descriptor descriptor{.format = message::Format{MQFMT_MD_EXTENSION}};
    if (absorb_extension(descriptor, reader.rest())) {
        extract_extension(descriptor);
    }
    answer_private_call<PrivateOpen>(reader);
    answer_private_call<PrivatePut>(reader);
    answer_private_call<PrivateSubscribe>(reader);
}

void scan(ByteView stream, std::size_t cut) {
    constexpr std::size_t limit = 1000;
    SegmentScanner scanner;
    Reassembly reassembly;
    for (ByteView read : {stream.first(cut), stream.subspan(cut)}) {
        while (!read.empty()) {
            const auto segment = scanner.next(read, limit);
            if (!segment) {
                return;
            }
            if (*segment) {
                reassembly.add((*segment)->payload, limit);
                invariant(reassembly.footprint() <= limit, "a call stays within its limit");
            }
        }
    }
}

}  // namespace
}  // namespace quoin::wire

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin::wire;
    const quoin::ByteView input = std::as_bytes(std::span{data, size});
    decode_every_way({input, ByteOrder::big});
    decode_every_way({input, ByteOrder::little});
    scan(input, size == 0 ? 0 : input.size() * data[size - 1] / 256);
    return 0;
}
