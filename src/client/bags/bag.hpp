// A bag of the MQAI: a list of items, each with a selector, which may repeat. The system items,
// whose selectors are negative, come first and are always there. Like a buffer, a bag may pass
// between threads but serves one at a time.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <variant>
#include <vector>

#include <cmqbc.h>

#include "base/result.hpp"
#include "message/pcf.hpp"

namespace quoin::client::bags {

namespace pcf = message::pcf;

class Bag;
using BagPointer = std::shared_ptr<Bag>;

/// In the order of the MQITEM_ constants.
using Value = std::variant<MQLONG, pcf::Text, BagPointer, Bytes, pcf::Filter<MQLONG>,
                           pcf::Filter<pcf::Text>, MQINT64, pcf::Filter<Bytes>>;

struct Item {
    MQLONG selector;
    Value value;

    /// An MQITEM_ constant.
    [[nodiscard]] MQLONG type() const { return static_cast<MQLONG>(value.index()) + 1; }
};

/// How a call names an item: by its index among those that the selector stands for.
struct Address {
    MQLONG selector;
    MQLONG index;
};

class Bag {
public:
    /// `options` are MQCBO_ constants. An administration bag gains those that it implies.
    Bag(MQHBAG handle, MQLONG options);

    [[nodiscard]] MQHBAG handle() const { return handle_; }
    [[nodiscard]] bool has(MQLONG option) const { return (options_ & option) != 0; }
    [[nodiscard]] std::span<const Item> user_items() const;

    /// The system items that an MQCFH carries.
    [[nodiscard]] pcf::Header header() const;
    void set_header(const pcf::Header& header);

    /// What strings are said to be in when they are added.
    [[nodiscard]] MQLONG ccsid() const;

    [[nodiscard]] Outcome<MQLONG> count(MQLONG selector) const;
    [[nodiscard]] Outcome<const Item*> find(Address address) const;

    Outcome<void> add(Item item);
    /// As `add`, for what came in a message: MQCBO_CHECK_SELECTORS does not apply.
    Outcome<void> receive(Item item);
    Outcome<void> set(Address address, Value value);
    Outcome<void> remove(Address address);
    Outcome<void> truncate(MQLONG user_item_count);
    void clear();

private:
    [[nodiscard]] Outcome<void> check_range(const Item& item) const;
    [[nodiscard]] Outcome<std::size_t> position_of(Address address) const;
    [[nodiscard]] std::span<const std::size_t> positions_of(MQLONG selector) const;
    void remove_all(MQLONG selector);
    void reindex();

    MQHBAG handle_;
    MQLONG options_;
    std::vector<Item> items_;
    /// Where each user selector occurs, so that walking a long reply takes linear time.
    std::unordered_map<MQLONG, std::vector<std::size_t>> positions_;
};

}  // namespace quoin::client::bags
