// The C symbols that read a bag's items, and the two that pad and trim strings.

#include <algorithm>
#include <cstring>

#include "client/bags/arguments.hpp"
#include "client/bags/registry.hpp"
#include "client/entry.hpp"

namespace quoin::client::bags {
namespace {

/// Where the application wants a string.
struct Room {
    MQLONG size;
    void* start;
    MQLONG* length;
    /// May be null.
    MQLONG* ccsid = nullptr;
};

/// The source may be the buffer itself.
Verdict copy_padded(ByteView source, MQLONG size, void* start, char padding) {
    const auto buffer = buffer_from(size, static_cast<char*>(start));
    if (!buffer) {
        return failure_of(buffer);
    }
    const std::size_t copied = std::min(source.size(), buffer->size());
    if (copied > 0) {
        std::memmove(buffer->data(), source.data(), copied);
    }
    std::ranges::fill(buffer->subspan(copied), padding);
    return copied < source.size() ? warning(Reason::string_truncated) : Verdict{};
}

Verdict give(ByteView string, const Room& room, char padding = '\0') {
    if (room.length == nullptr) {
        return null_output(Reason::string_length_error, "the string's length");
    }
    *room.length = static_cast<MQLONG>(string.size());
    return copy_padded(string, room.size, room.start, padding);
}

Verdict give(const pcf::Text& text, const Room& room) {
    if (room.ccsid != nullptr) {
        *room.ccsid = text.ccsid;
    }
    return give(bytes_of(text.characters), room, ' ');
}

template <std::integral Number>
Verdict give(Number number, Number* place) {
    if (place == nullptr) {
        return null_output(Reason::item_value_error, "ItemValue");
    }
    *place = number;
    return {};
}

Verdict give(const BagPointer& bag, MQHBAG* place) {
    return give(bag->handle(), place);
}

template <typename Operand>
Verdict give(const pcf::Filter<Operand>& filter, const auto& place, MQLONG* comparison) {
    if (comparison == nullptr) {
        return null_output(Reason::filter_operator_error, "Operator");
    }
    *comparison = filter.comparison;
    return give(filter.operand, place);
}

void read_item(const Report& report, MQHBAG handle, Address address, auto call) {
    run(report, [&]() -> Verdict {
        const Outcome<BagPointer> bag = bag_to_read(handle);
        const auto item =
            bag.and_then([&](const BagPointer& found) { return found->find(address); });
        return item ? call(**item) : failure_of(item);
    });
}

template <typename Wanted>
void inquire(const Report& report, MQHBAG handle, Address address, const auto&... places) {
    read_item(report, handle, address, [&](const Item& item) -> Verdict {
        if (const auto* value = std::get_if<Wanted>(&item.value)) {
            return give(*value, places...);
        }
        return refuse(Reason::selector_wrong_type, "the item has another type");
    });
}

}  // namespace

QUOIN_EXPORT void mqCountItems(MQHBAG bag, MQLONG selector, PMQLONG count, PMQLONG completion,
                               PMQLONG reason) {
    run({"mqCountItems", completion, reason}, [&]() -> Verdict {
        if (count == nullptr) {
            return null_output(Reason::item_count_error, "ItemCount");
        }
        return verdict_of(
            bag_to_read(bag)
                .and_then([&](const BagPointer& found) { return found->count(selector); })
                .map([&](MQLONG counted) { *count = counted; }));
    });
}

QUOIN_EXPORT void mqInquireItemInfo(MQHBAG bag, MQLONG selector, MQLONG index,
                                    PMQLONG item_selector, PMQLONG type, PMQLONG completion,
                                    PMQLONG reason) {
    const auto describe = [&](const Item& item) -> Verdict {
        if (item_selector == nullptr) {
            return null_output(Reason::out_selector_error, "OutSelector");
        }
        if (type == nullptr) {
            return null_output(Reason::item_type_error, "ItemType");
        }
        *item_selector = item.selector;
        *type = item.type();
        return {};
    };
    read_item({"mqInquireItemInfo", completion, reason}, bag, {selector, index}, describe);
}

QUOIN_EXPORT void mqInquireInteger(MQHBAG bag, MQLONG selector, MQLONG index, PMQLONG value,
                                   PMQLONG completion, PMQLONG reason) {
    inquire<MQLONG>({"mqInquireInteger", completion, reason}, bag, {selector, index}, value);
}

QUOIN_EXPORT void mqInquireInteger64(MQHBAG bag, MQLONG selector, MQLONG index, PMQINT64 value,
                                     PMQLONG completion, PMQLONG reason) {
    inquire<MQINT64>({"mqInquireInteger64", completion, reason}, bag, {selector, index}, value);
}

QUOIN_EXPORT void mqInquireBag(MQHBAG bag, MQLONG selector, MQLONG index, PMQHBAG value,
                               PMQLONG completion, PMQLONG reason) {
    inquire<BagPointer>({"mqInquireBag", completion, reason}, bag, {selector, index}, value);
}

QUOIN_EXPORT void mqInquireIntegerFilter(MQHBAG bag, MQLONG selector, MQLONG index, PMQLONG value,
                                         PMQLONG comparison, PMQLONG completion, PMQLONG reason) {
    inquire<pcf::Filter<MQLONG>>({"mqInquireIntegerFilter", completion, reason}, bag,
                                 {selector, index}, value, comparison);
}

QUOIN_EXPORT void mqInquireString(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG size,
                                  PMQCHAR buffer, PMQLONG length, PMQLONG ccsid, PMQLONG completion,
                                  PMQLONG reason) {
    inquire<pcf::Text>({"mqInquireString", completion, reason}, bag, {selector, index},
                       Room{size, buffer, length, ccsid});
}

QUOIN_EXPORT void mqInquireStringFilter(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG size,
                                        PMQCHAR buffer, PMQLONG length, PMQLONG ccsid,
                                        PMQLONG comparison, PMQLONG completion, PMQLONG reason) {
    inquire<pcf::Filter<pcf::Text>>({"mqInquireStringFilter", completion, reason}, bag,
                                    {selector, index}, Room{size, buffer, length, ccsid},
                                    comparison);
}

QUOIN_EXPORT void mqInquireByteString(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG size,
                                      PMQBYTE buffer, PMQLONG length, PMQLONG completion,
                                      PMQLONG reason) {
    inquire<Bytes>({"mqInquireByteString", completion, reason}, bag, {selector, index},
                   Room{size, buffer, length});
}

QUOIN_EXPORT void mqInquireByteStringFilter(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG size,
                                            PMQBYTE buffer, PMQLONG length, PMQLONG comparison,
                                            PMQLONG completion, PMQLONG reason) {
    inquire<pcf::Filter<Bytes>>({"mqInquireByteStringFilter", completion, reason}, bag,
                                {selector, index}, Room{size, buffer, length}, comparison);
}

QUOIN_EXPORT void mqPad(PMQCHAR string, MQLONG size, PMQCHAR buffer, PMQLONG completion,
                        PMQLONG reason) {
    run({"mqPad", completion, reason}, [&]() -> Verdict {
        if (string == nullptr) {
            return refuse(Reason::string_error, "the string is a null pointer");
        }
        return copy_padded(bytes_of(string), size, buffer, ' ');
    });
}

QUOIN_EXPORT void mqTrim(MQLONG size, PMQCHAR buffer, PMQCHAR string, PMQLONG completion,
                         PMQLONG reason) {
    run({"mqTrim", completion, reason}, [&]() -> Verdict {
        const auto padded = buffer_from(size, buffer);
        if (!padded) {
            return failure_of(padded);
        }
        if (string == nullptr) {
            return null_output(Reason::string_error, "the string");
        }
        const std::string_view text = unpadded({padded->data(), padded->size()});
        return copy_padded(bytes_of(text), static_cast<MQLONG>(text.size() + 1), string, '\0');
    });
}

}  // namespace quoin::client::bags
