// How a Channel agrees its terms with the server.
#include <algorithm>
#include <utility>

#include "client/channel.hpp"
#include "client/compressor.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

constexpr int most_offers = 3;

wire::CompressionLists compression_chosen(const wire::InitialData& offer,
                                          const wire::InitialData& answer) {
    return wire::choose_compression(wire::compression_in(answer), wire::compression_in(offer),
                                    answer);
}

/// Whether the methods that the server puts first are ones that we can use with it.
bool can_compress_as_told(const wire::InitialData& offer, const wire::InitialData& answer) {
    const wire::CompressionLists chosen = compression_chosen(offer, answer);
    return chosen.header.front() == answer.header_compression.front() &&
           chosen.message.front() == answer.message_compression.front();
}

/// The offer again, with whatever the server has changed.
wire::InitialData amended(wire::InitialData offer, const wire::InitialData& answer) {
    offer.level = std::min(offer.level, answer.level);
    offer.capabilities &= ~answer.refused;
    offer.segment_limit = std::min(offer.segment_limit, answer.segment_limit);
    offer.message_limit = std::min(offer.message_limit, answer.message_limit);
    offer.heartbeat_seconds = answer.heartbeat_seconds;
    offer.queue_manager_id = answer.queue_manager_id;
    wire::set_compression(offer, compression_chosen(offer, answer));
    return offer;
}

}  // namespace

Outcome<void> Channel::start(wire::InitialData offer, const wire::UserData& user) {
    terms_ = offer;
    for (int round = 0; round < most_offers; ++round) {
        const Outcome<bool> accepted = offer_terms(offer);
        if (!accepted) {
            return failure_of(accepted);
        }
        if (*accepted) {
            if (!can_compress_as_told(offer, terms_)) {
                return protocol_error("it has chosen a compression that cannot be used with it");
            }
            if (auto compression = wire::Compression::agreed_in(terms_)) {
                compressor_ = std::make_shared<Compressor>(std::move(compression));
            }
            return send_flow(SegmentType::user_data, flag::whole, user);
        }
        offer = amended(offer, terms_);
    }
    return refuse(Reason::q_mgr_not_available, "the server agreed to none of the terms offered");
}

Outcome<bool> Channel::offer_terms(const wire::InitialData& offer) {
    const auto answer =
        send_flow(SegmentType::initial_data, flag::whole | flag::confirm, offer).and_then([&] {
            return next_segment(SegmentType::initial_data);
        });
    if (!answer) {
        return failure_of(answer);
    }
    wire::Reader reader = answer->reader();
    const auto terms = reader.read<wire::InitialData>();
    if (!reader.ok() || terms.level < wire::oldest_level || terms.conversations != 0 ||
        terms.segment_limit < wire::smallest_segment_limit ||
        terms.segment_limit > offer.segment_limit) {
        return protocol_error("its terms are malformed or cannot be met");
    }
    terms_ = terms;
    order_ = answer->header.order;
    return !answer->header.has(flag::error);
}

Outcome<void> Channel::share_memory() {
    if (!wire::has_shortcuts(terms_.product)) {
        return {};
    }
    return send_flow(SegmentType::share_memory, flag::whole, wire::Nothing{}).and_then([&] {
        return socket_.accept_passage();
    });
}

}  // namespace quoin::client
