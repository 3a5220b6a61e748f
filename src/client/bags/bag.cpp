#include "client/bags/bag.hpp"

#include <array>
#include <string>

namespace quoin::client::bags {
namespace {

constexpr std::size_t system_item_count = -MQIASY_LAST_USED;

constexpr MQLONG implied_by_administration =
    MQCBO_LIST_FORM_ALLOWED | MQCBO_REORDER_AS_REQUIRED | MQCBO_CHECK_SELECTORS;

constexpr auto header_items = std::to_array<std::pair<MQLONG, std::int32_t pcf::Header::*>>({
    {MQIASY_TYPE, &pcf::Header::type},
    {MQIASY_VERSION, &pcf::Header::version},
    {MQIASY_COMMAND, &pcf::Header::command},
    {MQIASY_MSG_SEQ_NUMBER, &pcf::Header::sequence_number},
    {MQIASY_CONTROL, &pcf::Header::control},
    {MQIASY_COMP_CODE, &pcf::Header::completion},
    {MQIASY_REASON, &pcf::Header::reason},
});

bool is_system(MQLONG selector) {
    return selector <= MQIASY_FIRST && selector >= MQIASY_LAST_USED;
}

std::size_t system_position(MQLONG selector) {
    return static_cast<std::size_t>(MQIASY_FIRST - selector);
}

bool is_wildcard(MQLONG selector) {
    return selector <= MQSEL_ANY_SELECTOR && selector >= MQSEL_ANY_SYSTEM_SELECTOR;
}

std::pair<MQLONG, MQLONG> selector_range(MQLONG item_type) {
    switch (item_type) {
        case MQITEM_STRING:
        case MQITEM_STRING_FILTER:
            return {MQCA_FIRST, MQCA_LAST};
        case MQITEM_BYTE_STRING:
        case MQITEM_BYTE_STRING_FILTER:
            return {MQBA_FIRST, MQBA_LAST};
        case MQITEM_BAG:
            return {MQGA_FIRST, MQGA_LAST};
        default:
            return {MQIA_FIRST, MQIA_LAST};
    }
}

tl::unexpected<Refusal> refuse_selector(Reason reason, MQLONG selector, const std::string& fault) {
    return refuse(reason, "selector " + std::to_string(selector) + " " + fault);
}

tl::unexpected<Refusal> unsupported(MQLONG selector) {
    return refuse_selector(Reason::selector_not_supported, selector, "names no system item");
}

}  // namespace

Bag::Bag(MQHBAG handle, MQLONG options) : handle_(handle), options_(options) {
    if (has(MQCBO_ADMIN_BAG)) {
        options_ |= implied_by_administration;
    }
    clear();
}

std::span<const Item> Bag::user_items() const {
    return std::span{items_}.subspan(system_item_count);
}

pcf::Header Bag::header() const {
    pcf::Header header;
    for (const auto& [selector, field] : header_items) {
        header.*field = std::get<MQLONG>(items_[system_position(selector)].value);
    }
    return header;
}

void Bag::set_header(const pcf::Header& header) {
    for (const auto& [selector, field] : header_items) {
        items_[system_position(selector)].value = header.*field;
    }
}

MQLONG Bag::ccsid() const {
    return std::get<MQLONG>(items_[system_position(MQIASY_CODED_CHAR_SET_ID)].value);
}

Outcome<MQLONG> Bag::count(MQLONG selector) const {
    switch (selector) {
        case MQSEL_ALL_SELECTORS:
            return static_cast<MQLONG>(items_.size());
        case MQSEL_ALL_USER_SELECTORS:
            return static_cast<MQLONG>(user_items().size());
        case MQSEL_ALL_SYSTEM_SELECTORS:
            return static_cast<MQLONG>(system_item_count);
    }
    if (selector < 0 && !is_system(selector)) {
        return unsupported(selector);
    }
    return selector < 0 ? 1 : static_cast<MQLONG>(positions_of(selector).size());
}

Outcome<const Item*> Bag::find(Address address) const {
    return position_of(address).map([this](std::size_t position) { return &items_[position]; });
}

Outcome<void> Bag::add(Item item) {
    return check_range(item).and_then([&] { return receive(std::move(item)); });
}

Outcome<void> Bag::receive(Item item) {
    if (item.selector < 0) {
        return refuse_selector(Reason::selector_out_of_range, item.selector, "is negative");
    }
    const std::span earlier = positions_of(item.selector);
    if (!earlier.empty() && items_[earlier.front()].type() != item.type()) {
        return refuse_selector(Reason::inconsistent_item_type, item.selector,
                               "already has an item of another type");
    }
    const MQLONG selector = item.selector;
    items_.push_back(std::move(item));
    positions_[selector].push_back(items_.size() - 1);
    return {};
}

Outcome<void> Bag::set(Address address, Value value) {
    Item item{address.selector, std::move(value)};
    if (item.selector >= 0) {
        if (Outcome<void> checked = check_range(item); !checked) {
            return checked;
        }
        if (address.index == MQIND_ALL) {
            remove_all(item.selector);
            return receive(std::move(item));
        }
    } else if (!is_system(item.selector)) {
        return unsupported(item.selector);
    } else if (item.selector == MQIASY_BAG_OPTIONS) {
        return refuse(Reason::system_item_not_alterable, "MQIASY_BAG_OPTIONS is read-only");
    } else if (address.index != MQIND_NONE) {
        return refuse(Reason::multiple_instance_error, "a system item's index is MQIND_NONE");
    }
    const Outcome<std::size_t> position = position_of(address);
    if (!position) {
        return failure_of(position);
    }
    if (items_[*position].type() != item.type()) {
        return refuse_selector(Reason::selector_wrong_type, item.selector, "has another type");
    }
    items_[*position] = std::move(item);
    return {};
}

Outcome<void> Bag::remove(Address address) {
    const MQLONG selector = address.selector;
    const bool any = selector == MQSEL_ANY_SELECTOR || selector == MQSEL_ANY_USER_SELECTOR;
    if (selector < 0 && !is_system(selector) && !is_wildcard(selector)) {
        return unsupported(selector);
    }
    if (selector >= 0 || any) {
        if (address.index == MQIND_ALL && any) {
            return truncate(0);
        }
        if (address.index == MQIND_ALL) {
            remove_all(selector);
            return {};
        }
        const Outcome<std::size_t> position = position_of(address);
        if (!position) {
            return failure_of(position);
        }
        if (*position >= system_item_count) {
            items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(*position));
            reindex();
            return {};
        }
    }
    return refuse(Reason::system_item_not_deletable, "a bag always has its system items");
}

Outcome<void> Bag::truncate(MQLONG user_item_count) {
    if (user_item_count < 0 || user_item_count > std::ssize(user_items())) {
        return refuse(Reason::item_count_error,
                      "the bag has " + std::to_string(user_items().size()) + " user items");
    }
    items_.resize(system_item_count + static_cast<std::size_t>(user_item_count));
    reindex();
    return {};
}

void Bag::clear() {
    items_.clear();
    items_.resize(system_item_count);
    positions_.clear();
    for (MQLONG selector = MQIASY_FIRST; is_system(selector); --selector) {
        items_[system_position(selector)].selector = selector;
    }
    items_[system_position(MQIASY_CODED_CHAR_SET_ID)].value = MQCCSI_DEFAULT;
    items_[system_position(MQIASY_BAG_OPTIONS)].value = options_;
    set_header({.type = has(MQCBO_ADMIN_BAG | MQCBO_COMMAND_BAG) ? MQCFT_COMMAND : MQCFT_USER});
}

Outcome<void> Bag::check_range(const Item& item) const {
    const auto [first, last] = selector_range(item.type());
    if (has(MQCBO_CHECK_SELECTORS) && (item.selector < first || item.selector > last)) {
        return refuse_selector(Reason::selector_out_of_range, item.selector,
                               "is outside " + std::to_string(first) + " to " +
                                   std::to_string(last) + ", the range for its type");
    }
    return {};
}

Outcome<std::size_t> Bag::position_of(Address address) const {
    const auto [selector, index] = address;
    const Outcome<MQLONG> matches = count(selector);
    if (!matches) {
        return failure_of(matches);
    }
    if (index < 0 && (index != MQIND_NONE || is_wildcard(selector))) {
        return refuse(Reason::index_error, "the index " + std::to_string(index) + " is not valid");
    }
    // Programs find the end of a list, or an optional item, by these two.
    if (*matches == 0 && !is_wildcard(selector)) {
        return refuse(Reason::selector_not_present);
    }
    if (index >= *matches) {
        return refuse(Reason::index_not_present);
    }
    if (index == MQIND_NONE && *matches > 1) {
        return refuse_selector(Reason::selector_not_unique, selector, "occurs more than once");
    }
    const auto ordinal = static_cast<std::size_t>(std::max(index, 0));
    if (is_wildcard(selector)) {
        return selector == MQSEL_ANY_USER_SELECTOR ? system_item_count + ordinal : ordinal;
    }
    return selector < 0 ? system_position(selector) : positions_of(selector)[ordinal];
}

std::span<const std::size_t> Bag::positions_of(MQLONG selector) const {
    const auto found = positions_.find(selector);
    return found == positions_.end() ? std::span<const std::size_t>{} : found->second;
}

void Bag::remove_all(MQLONG selector) {
    if (std::erase_if(items_, [&](const Item& item) { return item.selector == selector; }) > 0) {
        reindex();
    }
}

void Bag::reindex() {
    positions_.clear();
    for (std::size_t position = system_item_count; position < items_.size(); ++position) {
        positions_[items_[position].selector].push_back(position);
    }
}

}  // namespace quoin::client::bags
