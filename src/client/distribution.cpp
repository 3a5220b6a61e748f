#include "client/distribution.hpp"

#include <cstring>
#include <string>
#include <utility>

namespace quoin::client {
namespace {

Outcome<std::uint32_t> count_in(std::string_view structure, MQLONG count) {
    if (count < 0 || std::cmp_greater(count, wire::most_destinations)) {
        return refuse(Reason::recs_present_error, "the " + std::string{structure} +
                                                      "'s RecsPresent is " + std::to_string(count) +
                                                      ", and must be from 0 to " +
                                                      std::to_string(wire::most_destinations));
    }
    return static_cast<std::uint32_t>(count);
}

/// Null if the application gave no such records.
Outcome<void*> locate(const auto& structure, void* pointer, MQLONG offset, Reason error,
                      const std::string& field) {
    if (pointer != nullptr && offset != 0) {
        return refuse(error, field + "Ptr and " + field + "Offset are both set");
    }
    return structure.follow(pointer, offset);
}

wire::Reader reader_at(const void* start, std::size_t size) {
    return {{static_cast<const std::byte*>(start), size}, wire::native_order};
}

Outcome<void> make_room_for_responses(const auto& structure, std::uint32_t count,
                                      std::vector<wire::Response>& responses) {
    return locate(structure, structure.ResponseRecPtr, structure.ResponseRecOffset,
                  Reason::response_records_error, "ResponseRec")
        .map([&](const void* start) { responses.resize(start != nullptr ? count : 0); });
}

/// Never more than the application made room for, whatever the server has sent.
void write_to(void* start, std::size_t room, const wire::Writer& records) {
    if (start != nullptr && records.position() > 0) {
        std::memcpy(start, records.view().data(), std::min(room, records.position()));
    }
}

void write_responses(auto& structure, const auto& answer) {
    structure.KnownDestCount = answer.known_destinations;
    structure.UnknownDestCount = 0;
    structure.InvalidDestCount = answer.invalid_destinations;
    wire::Writer writer;
    wire::transfer_records(writer, answer.responses, 0);
    write_to(structure.follow(structure.ResponseRecPtr, structure.ResponseRecOffset),
             static_cast<std::size_t>(structure.RecsPresent) * sizeof(MQRR), writer);
}

}  // namespace

Outcome<void> read_records(const Versioned<MQOD>& object, wire::ObjectDescriptor& sent) {
    const Outcome<std::uint32_t> count = count_in("MQOD", object.RecsPresent);
    if (count.value_or(0) == 0) {
        return count.map([](auto) {});
    }
    return locate(object, object.ObjectRecPtr, object.ObjectRecOffset, Reason::object_records_error,
                  "ObjectRec")
        .and_then([&](const void* start) -> Outcome<void> {
            if (start == nullptr) {
                return refuse(Reason::object_records_error,
                              "RecsPresent is not 0, and neither ObjectRecPtr nor ObjectRecOffset "
                              "is set");
            }
            wire::Reader reader = reader_at(start, *count * sizeof(MQOR));
            wire::transfer_records(reader, sent.destinations, *count);
            return make_room_for_responses(object, *count, sent.responses);
        });
}

Outcome<void> read_records(const Versioned<MQPMO>& options, wire::PutOptions& sent) {
    const Outcome<std::uint32_t> count = count_in("MQPMO", options.RecsPresent);
    if (count.value_or(0) == 0) {
        return count.map([](auto) {});
    }
    return locate(options, options.PutMsgRecPtr, options.PutMsgRecOffset,
                  Reason::put_msg_records_error, "PutMsgRec")
        .and_then([&](const void* start) {
            sent.records.fields = options.PutMsgRecFields;
            const std::uint32_t present = start != nullptr ? *count : 0;
            wire::Reader reader =
                reader_at(start, present * wire::put_record_size(options.PutMsgRecFields));
            wire::transfer_put_records(reader, sent.records, present);
            sent.record_count = *count;
            return make_room_for_responses(options, *count, sent.responses);
        });
}

void write_records(Versioned<MQOD>& object, const wire::ObjectDescriptor& answer) {
    write_responses(object, answer);
}

void write_records(Versioned<MQPMO>& options, const wire::PutOptions& answer) {
    write_responses(options, answer);
    wire::Writer writer;
    wire::transfer_put_records(writer, answer.records, 0);
    write_to(options.follow(options.PutMsgRecPtr, options.PutMsgRecOffset),
             static_cast<std::size_t>(options.RecsPresent) *
                 wire::put_record_size(options.PutMsgRecFields),
             writer);
}

}  // namespace quoin::client
