#include "channel/outlet.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace quoin::channel {
namespace {

std::size_t left_of(std::size_t limit, std::size_t used) {
    return limit - std::min(limit, used);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (const char letter : text) {
        if (letter >= ' ' && letter <= '~') {
            result += letter;
        } else {
            result += "\\x" + to_hex(bytes_of({&letter, 1}));
        }
    }
    return result;
}

void SocketTraffic::count(const wire::Segment& received) {
    const wire::SegmentHeader& header = received.header;
    ++segments_received;
    bytes_received +=
        static_cast<std::int64_t>(wire::header_size(header.kind) + received.payload.size());
    if (header.type >= wire::SegmentType::connect && header.has(wire::flag::first)) {
        ++calls;
    }
}

Outlet::Outlet(Environment& environment, Transport& transport, Peer peer, Job wake)
    : environment_(environment),
      transport_(transport),
      peer_(std::move(peer)),
      wake_(std::move(wake)) {}

Outlet::~Outlet() {
    environment_.instances.erase(this);
    if (keeping_timer_) {
        environment_.runtime.cancel(*keeping_timer_);
    }
}

void Outlet::note_offer(const wire::InitialData& offer) {
    terms_.channel = offer.channel;
    terms_.ccsid = offer.ccsid;
    terms_.product = offer.product;
    peer_is_quoin_ = wire::is_quoin(offer.product);
}

void Outlet::agree(const wire::InitialData& terms, const ChannelRules& rules) {
    // A product is not agreed, and the one worth knowing is the client's.
    const auto product = terms_.product;
    terms_ = terms;
    terms_.product = product;
    rules_ = rules;
    agreed_ = true;
    if (!is_local()) {
        environment_.instances.insert(this);
    }
}

std::size_t Outlet::room_for_partial_calls() const {
    return std::min(left_of(partial_bytes_per_socket + message_limit(true), partial_bytes_),
                    left_of(partial_bytes_in_all, environment_.partial_bytes));
}

void Outlet::account_for_partial_call(std::size_t before, std::size_t after) {
    partial_bytes_ = partial_bytes_ - before + after;
    environment_.partial_bytes = environment_.partial_bytes - before + after;
}

wire::Outgoing& Outlet::start_write(const wire::SegmentHeader& header,
                                    std::string_view explanation) {
    wire::Outgoing& outgoing = environment_.outgoing;
    outgoing.restart(wire::native_order, terms_.segment_limit);
    if (peer_is_quoin_ && !explanation.empty()) {
        outgoing.add_flow(header_for(header, wire::SegmentType::explanation, wire::flag::whole),
                          wire::Explanation{printable(explanation)});
    }
    return outgoing;
}

void Outlet::send(const SharedBytes* owner) {
    if (muted_) {
        return;
    }
    std::vector<Piece>& pieces = environment_.pieces;
    pieces.clear();
    if (keeping_timer_) {
        environment_.runtime.cancel(*std::exchange(keeping_timer_, std::nullopt));
        pieces.push_back({kept_});
        traffic_.bytes_sent += std::ssize(kept_);
    }
    for (const wire::Outgoing::Part& part : environment_.outgoing.parts()) {
        pieces.push_back({part.bytes, part.is_data ? owner : nullptr});
        traffic_.bytes_sent += std::ssize(part.bytes);
    }
    ++traffic_.writes;
    transport_.send(pieces);
    kept_.clear();
}

void Outlet::send_later() {
    constexpr std::size_t most_kept = 8 * 1024;
    // For so long, a commit that has succeeded would be in doubt if the connection broke.
    constexpr std::chrono::milliseconds longest_kept{20};
    const auto parts = environment_.outgoing.parts();
    if (parts.size() != 1 || kept_.size() + parts.front().bytes.size() > most_kept) {
        send();
        return;
    }
    kept_.insert(kept_.end(), parts.front().bytes.begin(), parts.front().bytes.end());
    if (!keeping_timer_) {
        Runtime& runtime = environment_.runtime;
        keeping_timer_ = runtime.at(runtime.steady_time() + longest_kept, [this] {
            start_write({});
            send();
        });
    }
}

wire::SegmentHeader Outlet::header_for(const wire::SegmentHeader& like, wire::SegmentType type,
                                       std::uint8_t flags) const {
    return {.kind = like.kind,
            .conversation = like.conversation,
            .request = like.request,
            .type = type,
            .flags = flags,
            .ccsid = terms_.ccsid};
}

Outlet::HoldUp Outlet::hold_up() {
    ++hold_ups_;
    return HoldUp{this};
}

void Outlet::EndHoldUp::operator()(Outlet* outlet) const {
    if (--outlet->hold_ups_ == 0) {
        outlet->wake_();
    }
}

void Outlet::end_soon(Ending ending) {
    ending_ = std::move(ending);
    wake_();
}

void Outlet::log_refusal(std::string_view call, std::string_view application,
                         const Refusal& refusal) const {
    warn(fmt::format("{} refused with {} ({}) for {}: {}", call,
                     static_cast<std::int32_t>(refusal.reason), name_of(refusal.reason),
                     application, refusal.explanation));
}

std::string Outlet::describe() const {
    if (is_local()) {
        return fmt::format("local connection from {}, user '{}'", peer_.address, peer_.user);
    }
    std::string text = terms_.channel.empty() ? fmt::format("connection from {}", peer_.address)
                                              : fmt::format("channel {} from {}",
                                                            terms_.channel.view(), peer_.address);
    if (const UserName name = user(); !name.empty()) {
        text += fmt::format(", user '{}'", name.view());
    }
    return text;
}

}  // namespace quoin::channel
