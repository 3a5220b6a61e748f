// The records of a distribution list. They follow the MQOD or MQPMO that counts them, and each kind
// is there only if its offset is not zero. Having no pointers, they lie the same way in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "base/result.hpp"
#include "message/put_record.hpp"
#include "wire/codec.hpp"

namespace quoin::wire {

inline constexpr std::uint32_t most_destinations = 1000;
/// Of one destination in one call: an MQOR, an MQPMR with every field, and two MQRRs.
inline constexpr std::size_t longest_records = 96 + 108 + 16;

/// An MQOR.
struct Destination {
    QueueName name;
    QueueManagerName queue_manager;

    friend bool operator==(const Destination&, const Destination&) = default;

    static void layout(auto& codec, auto& self) { codec(self.name, self.queue_manager); }
};

/// An MQRR.
struct Response {
    std::int32_t completion = MQCC_OK;
    Reason reason = Reason::none;

    friend bool operator==(const Response&, const Response&) = default;

    static void layout(auto& codec, auto& self) { codec(self.completion, self.reason); }
};

/// Transfers `count` records. A writer has that many, and a reader makes room for them.
void transfer_records(auto& codec, auto& records, std::uint32_t count, auto transfer_one) {
    if constexpr (requires { records.resize(count); }) {
        codec.require(count <= most_destinations);
        records.resize(codec.ok() ? count : 0);
    }
    for (auto& record : records) {
        transfer_one(record);
    }
}

void transfer_records(auto& codec, auto& records, std::uint32_t count) {
    transfer_records(codec, records, count, [&](auto& record) { codec(record); });
}

void transfer_put_records(auto& codec, auto& given, std::uint32_t count) {
    transfer_records(codec, given.records, count, [&](auto& record) {
        message::PutRecord::for_each(given.fields, [&](auto& field) { codec(field); }, record);
    });
}

/// For an MQOD or an MQPMO.
void transfer_destination_counts(auto& codec, auto& structure) {
    codec(structure.known_destinations);
    codec.unused(4);  // The count of those that are on other queue managers.
    codec(structure.invalid_destinations);
}

/// Where a structure says that its records are: objects or put records first, then responses.
struct RecordPlaces {
    std::uint32_t count = 0;
    std::uint32_t first_offset = 0;
    std::uint32_t response_offset = 0;

    static RecordPlaces after(std::size_t structure_size, std::size_t first_count,
                              std::size_t first_size, std::size_t response_count) {
        const auto at = [](std::size_t number, std::size_t offset) {
            return static_cast<std::uint32_t>(number > 0 ? offset : 0);
        };
        return {static_cast<std::uint32_t>(std::max(first_count, response_count)),
                at(first_count, structure_size),
                at(response_count, structure_size + (first_count * first_size))};
    }

    [[nodiscard]] std::uint32_t first_count() const { return first_offset != 0 ? count : 0; }
    [[nodiscard]] std::uint32_t response_count() const { return response_offset != 0 ? count : 0; }

    void transfer_offsets(auto& codec) {
        codec(first_offset, response_offset);
        codec.unused(8);  // The two pointers.
    }
};

/// The length of an MQPMR that has these fields.
inline std::size_t put_record_size(std::int32_t fields) {
    std::size_t size = 0;
    const message::PutRecord record;
    message::PutRecord::for_each(fields, [&](const auto& field) { size += sizeof field; }, record);
    return size;
}

}  // namespace quoin::wire
