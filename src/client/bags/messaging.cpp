#include "client/bags/messaging.hpp"

#include <algorithm>

#include "client/bags/arguments.hpp"
#include "client/bags/packing.hpp"
#include "client/bags/registry.hpp"
#include "client/calls.hpp"
#include "client/entry.hpp"
#include "client/versioned.hpp"

namespace quoin::client::bags {
namespace {

/// Enough for nearly every reply and event, so that one get is the rule.
constexpr MQLONG first_buffer_size = 32 * 1024;

Outcome<void> check_format(const MQMD& descriptor) {
    const std::string_view format = text_in(descriptor.Format);
    for (const char* pcf_format : {MQFMT_ADMIN, MQFMT_EVENT, MQFMT_PCF}) {
        if (format == unpadded(pcf_format)) {
            return {};
        }
    }
    return refuse(Reason::format_not_supported,
                  "the format is '" + std::string{format} + "', not MQADMIN, MQEVENT or MQPCF");
}

Outcome<Bytes> message_from(MQHBAG handle) {
    return as_message(bag_to_read(handle)).and_then([](const BagPointer& bag) {
        return pack(*bag, bag->header());
    });
}

tl::unexpected<Refusal> reserved_options() {
    return refuse(Reason::options_error, "OptionsBag is reserved, and must be MQHB_NONE");
}

Verdict put_bag(Channel& channel, MQHOBJ queue, void* descriptor, void* options, MQHBAG bag) {
    const auto given = Versioned<MQMD>::read(descriptor);
    if (const Outcome<void> checked = given.and_then(check_format); !checked) {
        return failure_of(checked);
    }
    if (given->Encoding != MQENC_NATIVE) {
        return refuse(Reason::encoding_not_supported, "a bag is put in MQENC_NATIVE");
    }
    Outcome<Bytes> data = message_from(bag);
    if (!data) {
        return failure_of(data);
    }
    return put(channel, queue,
               {descriptor, options, {static_cast<MQLONG>(data->size()), data->data()}});
}

Verdict get_bag(Channel& channel, MQHOBJ queue, void* descriptor, void* options, MQHBAG handle) {
    auto given_descriptor = Versioned<MQMD>::read(descriptor);
    auto given_options =
        given_descriptor.and_then([&](const auto&) { return Versioned<MQGMO>::read(options); });
    const auto bag = given_options.and_then([&](const auto&) {
        return handle == MQHB_NONE ? BagPointer{} : as_message(bag_to_change(handle));
    });
    if (!bag) {
        return failure_of(bag);
    }
    if ((given_options->Options & MQGMO_ACCEPT_TRUNCATED_MSG) != 0) {
        return refuse(Reason::options_error, "a bag always takes the whole message");
    }
    Verdict verdict = receive(channel, queue, *given_descriptor, *given_options, bag->get());
    given_descriptor->write_back();
    given_options->write_back();
    return verdict;
}

}  // namespace

Outcome<BagPointer> as_message(const Outcome<BagPointer>& bag) {
    if (bag && (*bag)->has(MQCBO_GROUP_BAG)) {
        return refuse(Reason::bag_wrong_type, "a group bag is only part of a message");
    }
    return bag;
}

Verdict receive(Channel& channel, MQHOBJ queue, MQMD& descriptor, MQGMO& options, Bag* bag) {
    const MQMD wanted_descriptor = descriptor;
    const MQGMO wanted_options = options;
    if (bag != nullptr) {
        bag->clear();
    }
    Bytes data;
    MQLONG length = first_buffer_size;
    Verdict verdict;
    // Another program may take the long message meanwhile, so each try asks as the first did.
    do {
        descriptor = wanted_descriptor;
        options = wanted_options;
        data.resize(std::max(static_cast<std::size_t>(length), data.size() + data.size() / 2));
        const Array<void> buffer{static_cast<MQLONG>(data.size()), data.data()};
        verdict = get(channel, queue, {&descriptor, &options, buffer}, &length);
    } while (verdict.reason == Reason::truncated_msg_failed);
    if (verdict.failed() || bag == nullptr || (options.Options & MQGMO_UNLOCK) != 0) {
        return verdict;
    }
    data.resize(std::min(data.size(), static_cast<std::size_t>(length)));
    const Outcome<void> unpacked =
        check_format(descriptor).and_then([&] { return unpack(data, descriptor.Encoding, *bag); });
    return unpacked ? verdict : failure_of(unpacked);
}

QUOIN_EXPORT void mqPutBag(MQHCONN connection, MQHOBJ queue, PMQVOID descriptor, PMQVOID options,
                           MQHBAG bag, PMQLONG completion, PMQLONG reason) {
    run_on(connection, {"mqPutBag", completion, reason}, put_bag, queue, descriptor, options, bag);
}

QUOIN_EXPORT void mqGetBag(MQHCONN connection, MQHOBJ queue, PMQVOID descriptor, PMQVOID options,
                           MQHBAG bag, PMQLONG completion, PMQLONG reason) {
    run_on(connection, {"mqGetBag", completion, reason}, get_bag, queue, descriptor, options, bag);
}

QUOIN_EXPORT void mqBagToBuffer(MQHBAG options, MQHBAG bag, MQLONG size, PMQVOID buffer,
                                PMQLONG length, PMQLONG completion, PMQLONG reason) {
    run({"mqBagToBuffer", completion, reason}, [&]() -> Verdict {
        if (options != MQHB_NONE) {
            return reserved_options();
        }
        if (length == nullptr) {
            return null_output(Reason::data_length_error, "DataLength");
        }
        const auto room = buffer_from(size, static_cast<std::byte*>(buffer));
        const Outcome<Bytes> data = room.and_then([&](const auto&) { return message_from(bag); });
        if (!data) {
            return failure_of(data);
        }
        *length = static_cast<MQLONG>(data->size());
        if (data->size() > room->size()) {
            // No explanation: this is how a program asks for the length.
            return refuse(Reason::buffer_length_error);
        }
        copy_bytes(*data, *room);
        return {};
    });
}

QUOIN_EXPORT void mqBufferToBag(MQHBAG options, MQLONG size, PMQVOID buffer, MQHBAG bag,
                                PMQLONG completion, PMQLONG reason) {
    run({"mqBufferToBag", completion, reason}, [&]() -> Verdict {
        if (options != MQHB_NONE) {
            return reserved_options();
        }
        const auto data = buffer_from(size, static_cast<const std::byte*>(buffer));
        const auto target = data.and_then([&](auto) { return as_message(bag_to_change(bag)); });
        return target ? verdict_of(unpack(*data, MQENC_NATIVE, **target)) : failure_of(target);
    });
}

}  // namespace quoin::client::bags
