#include "client/bags/packing.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "client/bags/commands.hpp"
#include "client/bags/registry.hpp"

namespace quoin::client::bags {
namespace {

using Items = std::vector<Item>;
using Parameters = std::vector<pcf::Parameter>;

/// Gives what mqAddInquiry added the selector that this command has for it.
Outcome<void> name_inquiries(Items& items, const CommandShape& shape) {
    for (Item& item : items) {
        if (item.selector == MQIACF_INQUIRY) {
            if (shape.attribute_list == 0) {
                return refuse(Reason::inquiry_command_error,
                              "command " + std::to_string(shape.command) + " is no known inquiry");
            }
            item.selector = shape.attribute_list;
        }
    }
    return {};
}

/// Puts the required parameters first, and each repeated selector next to its first occurrence.
Outcome<void> reorder(Items& items, const CommandShape& shape) {
    std::unordered_map<MQLONG, std::size_t> ranks;
    for (const MQLONG selector : shape.required) {
        if (selector == 0) {
            break;
        }
        if (const auto count = std::ranges::count(items, selector, &Item::selector); count != 1) {
            return refuse(count == 0 ? Reason::parameter_missing : Reason::selector_not_unique,
                          "command " + std::to_string(shape.command) +
                              " needs exactly one item with selector " + std::to_string(selector));
        }
        ranks.try_emplace(selector, ranks.size());
    }
    for (const Item& item : items) {
        ranks.try_emplace(item.selector, ranks.size());
    }
    std::vector<Items> ranked(ranks.size());
    for (Item& item : items) {
        ranked.at(ranks.at(item.selector)).push_back(std::move(item));
    }
    items.clear();
    for (Items& equals : ranked) {
        std::ranges::move(equals, std::back_inserter(items));
    }
    return {};
}

/// Adds a value to the list that `parameter` is, or becomes. False if the two make no list.
template <std::integral Number>
bool extend(pcf::Value& parameter, Number number) {
    if (const auto* first = std::get_if<Number>(&parameter)) {
        parameter = std::vector<Number>{*first};
    }
    auto* list = std::get_if<std::vector<Number>>(&parameter);
    if (list != nullptr) {
        list->push_back(number);
    }
    return list != nullptr;
}

bool extend(pcf::Value& parameter, const pcf::Text& text) {
    if (const auto* first = std::get_if<pcf::Text>(&parameter);
        first != nullptr && first->ccsid == text.ccsid) {
        parameter = pcf::TextList{{first->characters}, first->ccsid};
    }
    auto* list = std::get_if<pcf::TextList>(&parameter);
    if (list == nullptr || list->ccsid != text.ccsid) {
        return false;
    }
    list->strings.push_back(text.characters);
    return true;
}

/// Turns items into parameters.
class Packer {
public:
    Packer(const Bag& bag, bool is_command)
        : makes_lists_(bag.has(MQCBO_LIST_FORM_ALLOWED)), is_command_(is_command) {}

    Outcome<Parameters> pack(std::span<const Item> items) && {
        for (const Item& item : items) {
            Outcome<void> added = std::visit(
                [&](const auto& value) { return add(item.selector, value); }, item.value);
            if (!added) {
                return failure_of(added);
            }
        }
        return std::move(parameters_);
    }

private:
    template <typename Single>
    Outcome<void> add(MQLONG selector, const Single& value) {
        if constexpr (requires(pcf::Value list) { extend(list, value); }) {
            if (makes_lists_ && !parameters_.empty() && parameters_.back().selector == selector &&
                extend(parameters_.back().value, value)) {
                return {};
            }
            if (makes_lists_ && is_command_ && is_always_a_list(selector)) {
                parameters_.push_back({selector, list_of(value)});
                return {};
            }
        }
        parameters_.push_back({selector, value});
        return {};
    }

    Outcome<void> add(MQLONG selector, const BagPointer& nested) {
        if (!nested->has(MQCBO_GROUP_BAG)) {
            return refuse(Reason::nested_bag_not_supported, "a message cannot hold replies");
        }
        return Packer{*nested, false}.pack(nested->user_items()).map([&](Parameters members) {
            parameters_.push_back({selector, pcf::Group{std::move(members)}});
        });
    }

    static pcf::Value list_of(std::integral auto number) { return std::vector{number}; }
    static pcf::Value list_of(const pcf::Text& text) {
        return pcf::TextList{{text.characters}, text.ccsid};
    }

    bool makes_lists_;
    bool is_command_;
    Parameters parameters_;
};

Outcome<void> fill(Bag& bag, const Parameters& parameters);

/// Turns a parameter's value into items.
struct Unpacker {
    Bag& bag;
    MQLONG selector;

    Outcome<void> operator()(const auto& value) const { return bag.receive({selector, value}); }

    template <std::integral Number>
    Outcome<void> operator()(const std::vector<Number>& list) const {
        return each(list, [](Number number) { return number; });
    }

    Outcome<void> operator()(const pcf::TextList& list) const {
        return each(list.strings,
                    [&](const std::string& one) { return pcf::Text{one, list.ccsid}; });
    }

    Outcome<void> operator()(const pcf::Group& group) const {
        const BagPointer nested = create_system_bag(MQCBO_GROUP_BAG);
        return fill(*nested, group.members).and_then([&] { return (*this)(nested); });
    }

    [[nodiscard]] Outcome<void> each(const auto& list, auto value_of) const {
        for (const auto& element : list) {
            if (Outcome<void> added = (*this)(value_of(element)); !added) {
                return added;
            }
        }
        return {};
    }
};

Outcome<void> fill(Bag& bag, const Parameters& parameters) {
    for (const auto& [selector, value] : parameters) {
        if (Outcome<void> added = std::visit(Unpacker{bag, selector}, value); !added) {
            return added;
        }
    }
    return {};
}

}  // namespace

Outcome<Bytes> pack(const Bag& bag, const pcf::Header& header) {
    const bool is_command = header.type == MQCFT_COMMAND || header.type == MQCFT_COMMAND_XR;
    const CommandShape shape = shape_of(header.command);
    Items items{bag.user_items().begin(), bag.user_items().end()};
    Outcome<void> arranged;
    if (bag.has(MQCBO_ADMIN_BAG)) {
        arranged = name_inquiries(items, shape);
    }
    if (arranged && is_command && bag.has(MQCBO_REORDER_AS_REQUIRED)) {
        arranged = reorder(items, shape);
    }
    return arranged.and_then([&] { return Packer{bag, is_command}.pack(items); })
        .map([&](Parameters parameters) {
            pcf::Message message{header, std::move(parameters)};
            message.header.version =
                std::max(header.version, pcf::version_needed(message.parameters));
            return pcf::encode(message);
        });
}

Outcome<void> unpack(ByteView data, MQLONG encoding, Bag& bag) {
    bag.clear();
    const Result<pcf::Message> message = pcf::decode(data, encoding);
    if (!message) {
        return refuse(Reason::bag_conversion_error, message.error().message);
    }
    bag.set_header(message->header);
    return fill(bag, message->parameters);
}

}  // namespace quoin::client::bags
