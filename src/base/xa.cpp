#include "base/xa.hpp"

#include "base/codec.hpp"

namespace quoin {
namespace {

constexpr std::uint8_t record_format = 1;

Bytes read_bytes(Decoder& decoder) {
    const auto bytes = decoder.read<ByteView>();
    return {bytes.begin(), bytes.end()};
}

WallTime read_time(Decoder& decoder) {
    return WallTime{WallTime::duration{decoder.read<std::int64_t>()}};
}

std::int64_t microseconds_of(WallTime time) {
    return time.time_since_epoch().count();
}

}  // namespace

std::string describe(const Xid& xid) {
    return "formatID " + std::to_string(xid.format) + ", gtrid [" + to_hex(xid.global) +
           "], bqual [" + to_hex(xid.qualifier) + "]";
}

std::string_view name_of(XaCode code) {
    switch (code) {
        case XaCode::ok:
            return "XA_OK";
        case XaCode::read_only:
            return "XA_RDONLY";
        case XaCode::heuristic_rollback:
            return "XA_HEURRB";
        case XaCode::heuristic_commit:
            return "XA_HEURCOM";
        case XaCode::rolled_back:
            return "XA_RBROLLBACK";
        case XaCode::not_asynchronous:
            return "XAER_ASYNC";
        case XaCode::unknown_xid:
            return "XAER_NOTA";
        case XaCode::invalid:
            return "XAER_INVAL";
        case XaCode::out_of_turn:
            return "XAER_PROTO";
        case XaCode::duplicate_xid:
            return "XAER_DUPID";
        case XaCode::outside:
            return "XAER_OUTSIDE";
        case XaCode::failed:
            break;
    }
    return "XAER_RMERR";
}

void encode(Encoder& encoder, const BranchRecord& record) {
    encoder(record_format, record.number, record.state, record.xid.format,
            ByteView{record.xid.global}, ByteView{record.xid.qualifier},
            microseconds_of(record.started_at), microseconds_of(record.prepared_at),
            record.application, record.user);
}

BranchRecord decode_branch_record(Decoder& decoder) {
    BranchRecord record;
    const auto format = decoder.read<std::uint8_t>();
    decoder(record.number, record.state, record.xid.format);
    record.xid.global = read_bytes(decoder);
    record.xid.qualifier = read_bytes(decoder);
    record.started_at = read_time(decoder);
    record.prepared_at = read_time(decoder);
    decoder(record.application, record.user);
    if (format != record_format || !record.xid.is_valid() || record.state < BranchState::active ||
        record.state > BranchState::heuristically_rolled_back) {
        decoder.reject();
    }
    return record;
}

std::string transaction_name(std::uint64_t number) {
    return std::to_string(number >> 32U) + ',' + std::to_string(number & UINT32_MAX);
}

Bytes encode(const std::vector<BranchSummary>& branches) {
    Bytes bytes;
    Encoder encoder{bytes};
    for (const BranchSummary& branch : branches) {
        encode(encoder, branch.record);
        encoder(static_cast<std::uint8_t>(branch.queues.size()));
        for (const QueueName& queue : branch.queues) {
            encoder(queue);
        }
    }
    return bytes;
}

std::vector<BranchSummary> decode_branch_summaries(Decoder& decoder) {
    std::vector<BranchSummary> branches;
    while (!decoder.at_end()) {
        BranchSummary& branch = branches.emplace_back();
        branch.record = decode_branch_record(decoder);
        branch.queues.resize(decoder.read<std::uint8_t>());
        for (QueueName& queue : branch.queues) {
            decoder(queue);
        }
    }
    return branches;
}

}  // namespace quoin
