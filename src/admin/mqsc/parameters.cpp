#include "admin/mqsc/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/names.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Attribute;
using objects::Type;

/// A number too large to hold reads as the largest, which is outside every attribute's range.
std::optional<std::int32_t> read_digits(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
        return std::nullopt;
    }
    std::int32_t number = INT32_MAX;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::string syntax_of(const Attribute& attribute) {
    Words values = words_of(attribute);
    if (attribute.type == Type::integer) {
        values.insert(values.begin(), "integer");
    } else if (values.empty()) {
        values.emplace_back(
            attribute.type == Type::name || attribute.type == Type::name_list ? "name" : "string");
    }
    const bool is_list = attribute.type == Type::choice_list || attribute.type == Type::text_list ||
                         attribute.type == Type::name_list;
    return fmt::format("{}( {}{} )", attribute.keyword, alternatives(values),
                       is_list ? ", ..." : "");
}

}  // namespace

Words words_of(const Attribute& attribute) {
    Words words(attribute.words.size());
    std::ranges::transform(attribute.words, words.begin(), &objects::Word::text);
    return words;
}

Parameters::Parameters(std::string command, std::vector<Token> tokens)
    : command_(std::move(command)), tokens_(std::move(tokens)), taken_(tokens_.size()) {
    for (Token& token : tokens_) {
        token.keyword = std::string{full_keyword(token.keyword)};
    }
}

const Token* Parameters::take(const Words& keywords, std::string syntax) {
    known_keywords_.insert(known_keywords_.end(), keywords.begin(), keywords.end());
    syntax_.push_back(std::move(syntax));
    const Token* found = nullptr;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        const Token& token = tokens_[index];
        if (taken_[index] || !has(keywords, token.keyword)) {
            continue;
        }
        taken_[index] = true;
        if (found == nullptr) {
            found = &token;
        } else if (found->keyword == token.keyword) {
            reject(token.span, fmt::format("{} is given twice.", token.keyword));
        } else {
            reject(token.span, fmt::format("{} contradicts {}.", token.keyword, found->keyword));
        }
    }
    return found;
}

std::vector<const Token*> Parameters::take_each(std::string_view keyword, std::string syntax) {
    known_keywords_.push_back(keyword);
    syntax_.push_back(std::move(syntax));
    std::vector<const Token*> found;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        if (tokens_[index].keyword == keyword) {
            taken_[index] = true;
            found.push_back(&tokens_[index]);
        }
    }
    return found;
}

std::string_view Parameters::take_flag(const Words& keywords) {
    const Token* token = take(keywords, alternatives(keywords));
    if (token == nullptr) {
        return {};
    }
    expect_bare(*token);
    return token->keyword;
}

std::string_view Parameters::take_choice(std::string_view keyword, const Words& words) {
    const Token* token = take({keyword}, fmt::format("{}( {} )", keyword, alternatives(words)));
    const Item* item = token == nullptr ? nullptr : only_item(*token);
    if (item == nullptr) {
        return {};
    }
    const auto found = std::ranges::find(words, full_noun(item->text));
    if (found == words.end()) {
        reject(item->span, fmt::format("{} takes {}.{}", keyword, alternatives(words),
                                       suggestion(item->text, words)));
        return {};
    }
    return *found;
}

std::optional<std::string> Parameters::take_name(std::string_view keyword) {
    const Token* token = take({keyword}, fmt::format("{}( name )", keyword));
    const Item* item = token == nullptr ? nullptr : only_item(*token);
    return item == nullptr ? std::nullopt : std::optional{text_of(*item)};
}

std::optional<std::int32_t> Parameters::take_number(std::string_view keyword, std::int32_t least,
                                                    std::int32_t most) {
    const Token* token = take({keyword}, fmt::format("{}( integer )", keyword));
    const Item* item = token == nullptr ? nullptr : only_item(*token);
    if (item == nullptr) {
        return std::nullopt;
    }
    const auto number = read_digits(item->text);
    if (!number || *number < least || *number > most) {
        reject(item->span, fmt::format("{} takes a number from {} to {}.", keyword, least, most));
    }
    return number;
}

std::optional<objects::Value> Parameters::take_value(const Attribute& attribute) {
    if (attribute.type == Type::flag) {
        return attribute.number_of(take_flag(words_of(attribute)));
    }
    const Token* token = take({attribute.keyword}, syntax_of(attribute));
    return token == nullptr ? std::nullopt : std::optional{value_of(*token, attribute)};
}

objects::Value Parameters::value_of(const Token& token, const Attribute& attribute) {
    if (attribute.type == Type::choice_list && !token.items.empty()) {
        std::vector<std::int32_t> numbers;
        numbers.reserve(token.items.size());
        for (const Item& item : token.items) {
            numbers.push_back(number_of(item, attribute));
        }
        return numbers;
    }
    if ((attribute.type == Type::text_list || attribute.type == Type::name_list) &&
        !token.items.empty()) {
        std::vector<std::string> texts;
        texts.reserve(token.items.size());
        for (const Item& item : token.items) {
            texts.push_back(text_of(item));
        }
        // A blank within the list holds a place: exits and their data pair up by position.
        while (!texts.empty() && texts.back().empty()) {
            texts.pop_back();
        }
        return texts;
    }
    const Item* item = only_item(token);
    if (item == nullptr) {
        return {};
    }
    if (attribute.type == Type::integer || attribute.type == Type::choice) {
        return number_of(*item, attribute);
    }
    return attribute.type == Type::hexadecimal ? digits_of(*item, attribute) : text_of(*item);
}

std::string Parameters::digits_of(const Item& item, const Attribute& attribute) {
    std::string digits = absl::AsciiStrToUpper(text_of(item));
    // Half a byte is left as it is, to be refused.
    if (digits.size() % 2 == 0 && digits.size() < attribute.length) {
        digits.resize(attribute.length, '0');
    }
    return digits;
}

const Token* Parameters::peek(std::string_view keyword) const {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        if (!taken_[index] && tokens_[index].keyword == keyword) {
            return &tokens_[index];
        }
    }
    return nullptr;
}

bool Parameters::has_value(std::string_view keyword) const {
    const Token* token = peek(keyword);
    return token != nullptr && !token->items.empty();
}

const Item* Parameters::only_item(const Token& token) {
    if (token.items.empty()) {
        reject(token.span, fmt::format("{} needs a value in parentheses.", token.keyword));
        return nullptr;
    }
    if (token.items.size() > 1) {
        reject(token.items[1].span,
               fmt::format("{} takes one value. Put single quotes round one that holds blanks or "
                           "commas.",
                           token.keyword));
    }
    return &token.items.front();
}

std::string Parameters::text_of(const Item& item) {
    // IBM's manual allows only the characters of a name without quotes, but its own samples have
    // STARTARG(+QMNAME+).
    if (const std::size_t index = item.text.find('"'); !item.quoted && index != std::string::npos) {
        reject({item.span.begin + index, item.span.end},
               "MQSC takes single quotes, not double ones.");
    }
    return std::string{unpadded(item.text)};
}

std::int32_t Parameters::number_of(const Item& item, const Attribute& attribute) {
    auto number = attribute.number_of(item.text);
    if (!number && attribute.type == Type::integer) {
        number = read_digits(item.text);
    }
    if (!number) {
        reject(item.span,
               fmt::format("{} takes {}.{}", attribute.keyword, objects::allowed_values(attribute),
                           suggestion(item.text, words_of(attribute))));
    }
    return number.value_or(0);
}

void Parameters::expect_bare(const Token& token) {
    if (!token.items.empty()) {
        reject(token.items.front().span, fmt::format("{} takes no value here.", token.keyword));
    }
}

void Parameters::reject(Span span, std::string explanation) {
    if (!first_error_ || span.begin < first_error_->span.begin) {
        first_error_ = SyntaxError{span, std::move(explanation), place_};
    }
}

void Parameters::reject_as_incomplete(Span span, std::string explanation) {
    if (!omission_) {
        omission_ = SyntaxError{span, std::move(explanation)};
    }
}

void Parameters::give_up_without(std::string_view keyword, Span span) {
    if (std::ranges::count(tokens_, keyword, &Token::keyword) == 0) {
        reject(span, fmt::format("{} needs {}.", command_, keyword));
    }
    ignore_rest();
}

Parsed<void> Parameters::finish() {
    if (const auto left = std::ranges::find(taken_, false); left != taken_.end()) {
        const Token& token = tokens_[static_cast<std::size_t>(left - taken_.begin())];
        reject(token.span, fmt::format("{} has no parameter of this name.{}", command_,
                                       suggestion(token.keyword, known_keywords_)));
    }
    if (!first_error_) {
        first_error_ = std::move(omission_);
    }
    if (!first_error_) {
        return {};
    }
    first_error_->command = command_;
    first_error_->choices = std::move(syntax_);
    return tl::unexpected{std::move(*first_error_)};
}

}  // namespace quoin::admin::mqsc
