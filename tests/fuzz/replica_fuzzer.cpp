// uses: server
// Nothing that a replica is sent, given as --peers or finds in its list of members upsets it.
#include <cstddef>
#include <cstdint>
#include <variant>

#include "base/invariant.hpp"
#include "replica/appending.hpp"
#include "replica/image_files.hpp"
#include "server/group/greeting.hpp"
#include "server/group/launch.hpp"

namespace {

using namespace quoin;

void try_frame(ByteView bytes) {
    const Result<replica::Frame> frame = replica::decode_frame(bytes);
    if (!frame) {
        return;
    }
    auto [head, body] = replica::encode(*frame);
    Encoder{head}.raw(body);
    invariant(replica::decode_frame(head).has_value(), "what was decoded can be sent on");
    if (const auto* const append = std::get_if<replica::RaftFrame>(&*frame)) {
        static_cast<void>(replica::steps_of(*append, {.index = 3, .term = 1}));
    } else if (const auto* const offer = std::get_if<replica::ImageOffer>(&*frame)) {
        const auto last =
            replica::place_of_part(offer->image, replica::part_count(offer->image) - 1);
        invariant(last.is_last_of_file && last.size > 0, "the parts of a copy end where it does");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView bytes = std::as_bytes(std::span{data, size});
    try_frame(bytes);
    static_cast<void>(replica::decode_membership(bytes));
    static_cast<void>(server::group::accept_greeting(
        bytes, {.queue_manager = "Q", .names = {"a", "b", "c"}, .name = "a"}));
    if (const auto seats = server::group::parse_seats(text_of(bytes), "a")) {
        invariant(seats->size() % 2 == 1, "a group has a majority");
    }
    return 0;
}
