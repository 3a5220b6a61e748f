#include "admin/pcf/parameters.hpp"

#include <algorithm>
#include <array>

#include "base/names.hpp"

namespace quoin::admin::pcf {
namespace {

using message::pcf::Text;
using message::pcf::TextList;

/// The reasons that are particular to one type of structure.
struct Complaints {
    std::int32_t unknown;
    std::int32_t repeated;
    bool is_filter = false;
};

Complaints complaints_about(const Parameter& parameter) {
    // In the order of the alternatives. No command takes a 64-bit integer, or a group.
    constexpr std::array<Complaints, std::variant_size_v<message::pcf::Value>> table{{
        {MQRCCF_CFIN_PARM_ID_ERROR, MQRCCF_CFIN_DUPLICATE_PARM},
        {MQRCCF_STRUCTURE_TYPE_ERROR, MQRCCF_STRUCTURE_TYPE_ERROR},
        {MQRCCF_CFST_PARM_ID_ERROR, MQRCCF_CFST_DUPLICATE_PARM},
        {MQRCCF_CFBS_PARM_ID_ERROR, MQRCCF_CFBS_DUPLICATE_PARM},
        {MQRCCF_CFIL_PARM_ID_ERROR, MQRCCF_CFIL_PARM_ID_ERROR},
        {MQRCCF_STRUCTURE_TYPE_ERROR, MQRCCF_STRUCTURE_TYPE_ERROR},
        {MQRCCF_CFSL_PARM_ID_ERROR, MQRCCF_CFSL_DUPLICATE_PARM},
        {MQRCCF_CFIF_PARM_ID_ERROR, MQRCCF_TOO_MANY_FILTERS, true},
        {MQRCCF_CFSF_PARM_ID_ERROR, MQRCCF_TOO_MANY_FILTERS, true},
        {MQRCCF_CFBF_PARM_ID_ERROR, MQRCCF_TOO_MANY_FILTERS, true},
        {MQRCCF_CFGR_PARM_ID_ERROR, MQRCCF_CFGR_PARM_ID_ERROR},
    }};
    return table.at(parameter.value.index());
}

bool is_filter(const Parameter& parameter) {
    return complaints_about(parameter).is_filter;
}

Fault as_unknown(const Parameter& parameter) {
    return {complaints_about(parameter).unknown, parameter.selector};
}

}  // namespace

Parameters::Parameters(std::span<const Parameter> given) : given_(given), is_taken_(given.size()) {}

template <typename Type>
const Type* Parameters::take(Selector selector) {
    const Type* found = nullptr;
    for (std::size_t index = 0; index < given_.size(); ++index) {
        const Parameter& parameter = given_[index];
        const Type* value = std::get_if<Type>(&parameter.value);
        if (parameter.selector != selector || value == nullptr) {
            continue;
        }
        if (found != nullptr) {
            reject(complaints_about(parameter).repeated, selector);
        }
        is_taken_[index] = true;
        found = value;
    }
    return found;
}

bool Parameters::has(Selector selector) const {
    return std::ranges::any_of(given_, [&](const Parameter& parameter) {
        return parameter.selector == selector && !is_filter(parameter);
    });
}

std::optional<std::int32_t> Parameters::take_integer(Selector selector) {
    const auto* number = take<std::int32_t>(selector);
    return number == nullptr ? std::nullopt : std::optional{*number};
}

std::optional<std::string> Parameters::take_text(Selector selector) {
    const auto* text = take<Text>(selector);
    return text == nullptr ? std::nullopt : std::optional{std::string{unpadded(text->characters)}};
}

std::optional<std::string> Parameters::take_bytes(Selector selector) {
    const auto* bytes = take<Bytes>(selector);
    return bytes == nullptr ? std::nullopt : std::optional{to_hex(*bytes)};
}

std::optional<std::vector<std::int32_t>> Parameters::take_integers(Selector selector) {
    if (const auto* list = take<std::vector<std::int32_t>>(selector)) {
        return *list;
    }
    const auto only = take_integer(selector);
    return only ? std::optional{std::vector{*only}} : std::nullopt;
}

std::optional<std::vector<std::string>> Parameters::take_texts(Selector selector) {
    std::vector<std::string> texts;
    if (const auto* list = take<TextList>(selector)) {
        for (const std::string& text : list->strings) {
            texts.emplace_back(unpadded(text));
        }
    } else if (auto only = take_text(selector)) {
        texts.push_back(std::move(*only));
    } else {
        return std::nullopt;
    }
    std::erase(texts, "");
    return texts;
}

std::int32_t Parameters::take_choice(Selector selector, std::initializer_list<std::int32_t> choices,
                                     std::int32_t reason) {
    const std::int32_t number = take_integer(selector).value_or(*choices.begin());
    if (std::ranges::count(choices, number) == 0) {
        reject(reason, selector);
        return *choices.begin();
    }
    return number;
}

bool Parameters::take_flag(Selector selector, std::int32_t reason) {
    return take_choice(selector, {0, 1}, reason) == 1;
}

std::string Parameters::require_text(Selector selector) {
    require(selector);
    return take_text(selector).value_or("");
}

void Parameters::require(Selector selector, std::int32_t reason) {
    if (!has(selector)) {
        reject(reason, selector);
    }
}

const Parameter* Parameters::take_filter() {
    const Parameter* found = nullptr;
    for (std::size_t index = 0; index < given_.size(); ++index) {
        if (!is_filter(given_[index])) {
            continue;
        }
        if (found != nullptr) {
            reject(MQRCCF_TOO_MANY_FILTERS);
        }
        is_taken_[index] = true;
        found = &given_[index];
    }
    return found;
}

void Parameters::reject(std::int32_t reason, std::optional<Selector> parameter) {
    if (!fault_) {
        fault_ = {reason, parameter};
    }
}

std::optional<Fault> Parameters::finish() const {
    const auto left_over = std::ranges::find(is_taken_, false);
    // A stranger in the first place, where a required parameter belongs, is the better clue.
    const bool is_displaced =
        fault_ && fault_->reason == MQRCCF_PARM_COUNT_TOO_SMALL && left_over == is_taken_.begin();
    if (left_over != is_taken_.end() && (!fault_ || is_displaced)) {
        return as_unknown(given_[static_cast<std::size_t>(left_over - is_taken_.begin())]);
    }
    return fault_;
}

}  // namespace quoin::admin::pcf
