// The C symbols that make, change and delete bags.

#include <algorithm>
#include <array>

#include "client/bags/arguments.hpp"
#include "client/bags/registry.hpp"
#include "client/entry.hpp"

namespace quoin::client::bags {
namespace {

/// An item's value as the application described it, not yet checked.
struct Given {
    enum class Form : std::uint8_t { integer, integer64, string, bytes };

    Form form{};
    /// The value, or the buffer's length.
    MQINT64 number = 0;
    const void* buffer = nullptr;
    /// The operator, if it is a filter.
    std::optional<MQLONG> comparison = std::nullopt;
};

using enum Given::Form;

bool is_valid_comparison(MQLONG comparison, Given::Form form) {
    constexpr std::array for_all{MQCFOP_LESS,     MQCFOP_EQUAL,     MQCFOP_GREATER,
                                 MQCFOP_NOT_LESS, MQCFOP_NOT_EQUAL, MQCFOP_NOT_GREATER,
                                 MQCFOP_CONTAINS, MQCFOP_EXCLUDES};
    constexpr std::array for_strings{MQCFOP_LIKE, MQCFOP_NOT_LIKE, MQCFOP_CONTAINS_GEN,
                                     MQCFOP_EXCLUDES_GEN};
    return std::ranges::count(for_all, comparison) > 0 ||
           (form == string && std::ranges::count(for_strings, comparison) > 0);
}

Outcome<std::string_view> characters_of(const Given& given) {
    const auto* start = static_cast<const char*>(given.buffer);
    if (given.form == string && given.number == MQBL_NULL_TERMINATED) {
        if (start == nullptr) {
            return refuse(Reason::buffer_error, "the string is a null pointer");
        }
        return std::string_view{start};
    }
    return buffer_from(static_cast<MQLONG>(given.number), start).map([](auto characters) {
        return std::string_view{characters.data(), characters.size()};
    });
}

Outcome<Value> value_of(const Given& given, MQLONG ccsid) {
    if (given.comparison && !is_valid_comparison(*given.comparison, given.form)) {
        return refuse(Reason::filter_operator_error, "the operator does not suit the item's type");
    }
    const auto plain_or_filter = [&]<typename Operand>(Operand operand) -> Value {
        if (given.comparison) {
            return pcf::Filter<Operand>{*given.comparison, std::move(operand)};
        }
        return operand;
    };
    if (given.form == integer64) {
        return Value{given.number};
    }
    if (given.form == integer) {
        return plain_or_filter(static_cast<MQLONG>(given.number));
    }
    return characters_of(given).map([&](std::string_view characters) {
        const ByteView raw = bytes_of(characters);
        return given.form == string ? plain_or_filter(pcf::Text{std::string{characters}, ccsid})
                                    : plain_or_filter(Bytes{raw.begin(), raw.end()});
    });
}

void change(const Report& report, MQHBAG handle, auto call) {
    run(report, [&]() -> Verdict {
        const Outcome<BagPointer> bag = bag_to_change(handle);
        return bag ? verdict_of(call(**bag)) : failure_of(bag);
    });
}

void add(const Report& report, MQHBAG handle, MQLONG selector, const Given& given) {
    change(report, handle, [&](Bag& bag) {
        return value_of(given, bag.ccsid()).and_then([&](Value value) {
            return bag.add({selector, std::move(value)});
        });
    });
}

void set(const Report& report, MQHBAG handle, Address address, const Given& given) {
    change(report, handle, [&](Bag& bag) {
        return value_of(given, bag.ccsid()).and_then([&](Value value) {
            return bag.set(address, std::move(value));
        });
    });
}

/// A group holds no group of the application's, so bags cannot form a ring.
Outcome<void> nest(Bag& bag, MQLONG selector, MQHBAG handle) {
    if (handle == bag.handle()) {
        return refuse(Reason::hbag_error, "a bag cannot hold itself");
    }
    return bag_to_read(handle).and_then([&](const BagPointer& group) -> Outcome<void> {
        if (bag.has(MQCBO_ADMIN_BAG | MQCBO_COMMAND_BAG | MQCBO_GROUP_BAG) ||
            !group->has(MQCBO_GROUP_BAG)) {
            return refuse(Reason::bag_wrong_type, "only a group bag nests, and only in a user bag");
        }
        return bag.add({selector, group});
    });
}

Outcome<void> add_inquiry(Bag& bag, MQLONG attribute) {
    if (!bag.has(MQCBO_ADMIN_BAG)) {
        return refuse(Reason::bag_wrong_type, "an inquiry needs a bag made with MQCBO_ADMIN_BAG");
    }
    if (attribute < MQOA_FIRST || attribute > MQOA_LAST) {
        return refuse(Reason::selector_out_of_range, "the selector names no attribute");
    }
    return bag.add({MQIACF_INQUIRY, attribute});
}

}  // namespace

QUOIN_EXPORT void mqCreateBag(MQLONG options, PMQHBAG bag, PMQLONG completion, PMQLONG reason) {
    run({"mqCreateBag", completion, reason}, [&]() -> Verdict {
        if (bag == nullptr) {
            return null_output(Reason::hbag_error, "the handle");
        }
        *bag = MQHB_UNUSABLE_HBAG;
        return verdict_of(create_bag(options).map([&](MQHBAG made) { *bag = made; }));
    });
}

QUOIN_EXPORT void mqDeleteBag(PMQHBAG bag, PMQLONG completion, PMQLONG reason) {
    run({"mqDeleteBag", completion, reason}, [&]() -> Verdict {
        if (bag == nullptr) {
            return null_output(Reason::hbag_error, "the handle");
        }
        return verdict_of(delete_bag(*bag).map([&] { *bag = MQHB_UNUSABLE_HBAG; }));
    });
}

QUOIN_EXPORT void mqClearBag(MQHBAG bag, PMQLONG completion, PMQLONG reason) {
    change({"mqClearBag", completion, reason}, bag, [](Bag& found) {
        found.clear();
        return Outcome<void>{};
    });
}

QUOIN_EXPORT void mqTruncateBag(MQHBAG bag, MQLONG count, PMQLONG completion, PMQLONG reason) {
    change({"mqTruncateBag", completion, reason}, bag,
           [&](Bag& found) { return found.truncate(count); });
}

QUOIN_EXPORT void mqDeleteItem(MQHBAG bag, MQLONG selector, MQLONG index, PMQLONG completion,
                               PMQLONG reason) {
    change({"mqDeleteItem", completion, reason}, bag,
           [&](Bag& found) { return found.remove({selector, index}); });
}

QUOIN_EXPORT void mqAddBag(MQHBAG bag, MQLONG selector, MQHBAG group, PMQLONG completion,
                           PMQLONG reason) {
    change({"mqAddBag", completion, reason}, bag,
           [&](Bag& found) { return nest(found, selector, group); });
}

QUOIN_EXPORT void mqAddInquiry(MQHBAG bag, MQLONG attribute, PMQLONG completion, PMQLONG reason) {
    change({"mqAddInquiry", completion, reason}, bag,
           [&](Bag& found) { return add_inquiry(found, attribute); });
}

QUOIN_EXPORT void mqAddInteger(MQHBAG bag, MQLONG selector, MQLONG value, PMQLONG completion,
                               PMQLONG reason) {
    add({"mqAddInteger", completion, reason}, bag, selector, {integer, value});
}

QUOIN_EXPORT void mqAddInteger64(MQHBAG bag, MQLONG selector, MQINT64 value, PMQLONG completion,
                                 PMQLONG reason) {
    add({"mqAddInteger64", completion, reason}, bag, selector, {integer64, value});
}

QUOIN_EXPORT void mqAddIntegerFilter(MQHBAG bag, MQLONG selector, MQLONG value, MQLONG comparison,
                                     PMQLONG completion, PMQLONG reason) {
    add({"mqAddIntegerFilter", completion, reason}, bag, selector,
        {integer, value, nullptr, comparison});
}

QUOIN_EXPORT void mqAddString(MQHBAG bag, MQLONG selector, MQLONG length, PMQCHAR buffer,
                              PMQLONG completion, PMQLONG reason) {
    add({"mqAddString", completion, reason}, bag, selector, {string, length, buffer});
}

QUOIN_EXPORT void mqAddStringFilter(MQHBAG bag, MQLONG selector, MQLONG length, PMQCHAR buffer,
                                    MQLONG comparison, PMQLONG completion, PMQLONG reason) {
    add({"mqAddStringFilter", completion, reason}, bag, selector,
        {string, length, buffer, comparison});
}

QUOIN_EXPORT void mqAddByteString(MQHBAG bag, MQLONG selector, MQLONG length, PMQBYTE buffer,
                                  PMQLONG completion, PMQLONG reason) {
    add({"mqAddByteString", completion, reason}, bag, selector, {bytes, length, buffer});
}

QUOIN_EXPORT void mqAddByteStringFilter(MQHBAG bag, MQLONG selector, MQLONG length, PMQBYTE buffer,
                                        MQLONG comparison, PMQLONG completion, PMQLONG reason) {
    add({"mqAddByteStringFilter", completion, reason}, bag, selector,
        {bytes, length, buffer, comparison});
}

QUOIN_EXPORT void mqSetInteger(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG value,
                               PMQLONG completion, PMQLONG reason) {
    set({"mqSetInteger", completion, reason}, bag, {selector, index}, {integer, value});
}

QUOIN_EXPORT void mqSetInteger64(MQHBAG bag, MQLONG selector, MQLONG index, MQINT64 value,
                                 PMQLONG completion, PMQLONG reason) {
    set({"mqSetInteger64", completion, reason}, bag, {selector, index}, {integer64, value});
}

QUOIN_EXPORT void mqSetIntegerFilter(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG value,
                                     MQLONG comparison, PMQLONG completion, PMQLONG reason) {
    set({"mqSetIntegerFilter", completion, reason}, bag, {selector, index},
        {integer, value, nullptr, comparison});
}

QUOIN_EXPORT void mqSetString(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG length,
                              PMQCHAR buffer, PMQLONG completion, PMQLONG reason) {
    set({"mqSetString", completion, reason}, bag, {selector, index}, {string, length, buffer});
}

QUOIN_EXPORT void mqSetStringFilter(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG length,
                                    PMQCHAR buffer, MQLONG comparison, PMQLONG completion,
                                    PMQLONG reason) {
    set({"mqSetStringFilter", completion, reason}, bag, {selector, index},
        {string, length, buffer, comparison});
}

QUOIN_EXPORT void mqSetByteString(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG length,
                                  PMQBYTE buffer, PMQLONG completion, PMQLONG reason) {
    set({"mqSetByteString", completion, reason}, bag, {selector, index}, {bytes, length, buffer});
}

QUOIN_EXPORT void mqSetByteStringFilter(MQHBAG bag, MQLONG selector, MQLONG index, MQLONG length,
                                        PMQBYTE buffer, MQLONG comparison, PMQLONG completion,
                                        PMQLONG reason) {
    set({"mqSetByteStringFilter", completion, reason}, bag, {selector, index},
        {bytes, length, buffer, comparison});
}

}  // namespace quoin::client::bags
