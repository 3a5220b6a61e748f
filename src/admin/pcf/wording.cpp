#include "admin/pcf/wording.hpp"

#include <algorithm>
#include <initializer_list>

#include <cmqstrc.h>

#include "admin/mqsc/spelling.hpp"
#include "base/names.hpp"

namespace quoin::admin::pcf {
namespace {

using message::pcf::Text;
using message::pcf::TextList;

std::string name_in(std::initializer_list<char* (*)(MQLONG)> tables, std::int32_t number) {
    for (const auto look_up : tables) {
        if (const char* name = look_up(number); *name != '\0') {
            return name;
        }
    }
    return std::to_string(number);
}

std::string selector_name(objects::Selector selector) {
    return name_in({MQIA_STR, MQCA_STR, MQIACF_STR, MQCACF_STR, MQIACH_STR, MQCACH_STR, MQBACF_STR},
                   selector);
}

bool is_secret(objects::Selector selector) {
    return std::ranges::any_of(objects::all_kinds(), [&](objects::Kind kind) {
        const objects::Attribute* attribute = objects::find_attribute(kind, selector);
        return attribute != nullptr && attribute->type == objects::Type::secret;
    });
}

struct Speller {
    std::string operator()(std::int32_t number) const { return std::to_string(number); }
    std::string operator()(const std::string& text) const {
        return mqsc::in_quotes(unpadded(text));
    }
    std::string operator()(const Text& text) const { return (*this)(text.characters); }
    std::string operator()(const Bytes& bytes) const { return to_hex(bytes); }
    std::string operator()(const TextList& list) const { return joined(list.strings); }
    std::string operator()(const std::vector<std::int32_t>& list) const { return joined(list); }

    /// No command that changes anything takes the rest.
    template <typename Other>
    std::string operator()(const Other& /*value*/) const {
        return {};
    }

    template <typename Item>
    [[nodiscard]] std::string joined(const std::vector<Item>& items) const {
        std::string text;
        for (const Item& item : items) {
            text += (text.empty() ? "" : ",") + (*this)(item);
        }
        return text;
    }
};

}  // namespace

std::string in_words(const Message& command) {
    std::string text = command_name(command.header.command);
    for (const auto& [selector, value] : command.parameters) {
        text += ' ' + selector_name(selector) + '(' +
                (is_secret(selector) ? "********" : std::visit(Speller{}, value)) + ')';
    }
    return mqsc::without_controls(std::move(text), '.');
}

std::string in_words(const Fault& fault) {
    return name_in({MQRCCF_STR, MQRC_STR}, fault.reason) +
           (fault.parameter ? " for " + selector_name(*fault.parameter) : "");
}

std::string command_name(std::int32_t number) {
    return name_in({MQCMD_STR}, number);
}

}  // namespace quoin::admin::pcf
