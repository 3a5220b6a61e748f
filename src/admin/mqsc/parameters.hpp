// The parameters of one command, from which its parser takes what it knows. The parser owns it.
//
// Taking never fails: a fault is noted, and `finish` reports the one that comes first in the text.
// What was asked for is noted too, so the summary of a command's syntax and the suggestions for a
// misspelled keyword always agree with what the parser accepts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "admin/mqsc/tokens.hpp"
#include "admin/mqsc/vocabulary.hpp"
#include "objects/value.hpp"

namespace quoin::admin::mqsc {

class Parameters {
public:
    /// `command` is the verb and noun, in full.
    Parameters(std::string command, std::vector<Token> tokens);

    /// The one token with any of these keywords, or null. `syntax` is its entry in the summary.
    const Token* take(const Words& keywords, std::string syntax);

    /// Every token with this keyword.
    std::vector<const Token*> take_each(std::string_view keyword, std::string syntax);

    /// Which of these bare keywords was given. Empty if none was.
    std::string_view take_flag(const Words& keywords);

    /// Which of `words` was given as `keyword(word)`. Empty if none was.
    std::string_view take_choice(std::string_view keyword, const Words& words);

    std::optional<std::string> take_name(std::string_view keyword);
    std::optional<std::int32_t> take_number(std::string_view keyword, std::int32_t least,
                                            std::int32_t most);
    std::optional<objects::Value> take_value(const objects::Attribute& attribute);

    /// The keyword's token if it is there and not yet taken, or null.
    [[nodiscard]] const Token* peek(std::string_view keyword) const;

    /// In a DISPLAY, several keywords choose when they have a value, and name an attribute to show
    /// when they have none.
    [[nodiscard]] bool has_value(std::string_view keyword) const;

    // These read what a token holds, and note a fault if they cannot.
    const Item* only_item(const Token& token);
    std::string text_of(const Item& item);
    /// Hexadecimal digits, in upper case and filled out with zeros.
    std::string digits_of(const Item& item, const objects::Attribute& attribute);
    std::int32_t number_of(const Item& item, const objects::Attribute& attribute);
    void expect_bare(const Token& token);

    void reject(Span span, std::string explanation);

    /// For something that was left out. Any other fault comes first, since it may be the cause.
    void reject_as_incomplete(Span span, std::string explanation);

    /// For a keyword that decides which others there are, and whose value could not be read. The
    /// rest go unjudged. If it was not given at all, the fault is placed at `span`.
    void give_up_without(std::string_view keyword, Span span);

    void ignore_rest() { taken_.assign(taken_.size(), true); }

    /// From now on, faults are of this sort.
    void set_place(SyntaxError::Place place) { place_ = place; }

    /// Fails if a fault was noted, or a token was never taken.
    Parsed<void> finish();

private:
    objects::Value value_of(const Token& token, const objects::Attribute& attribute);

    std::string command_;
    std::vector<Token> tokens_;
    std::vector<bool> taken_;
    Words known_keywords_;
    std::vector<std::string> syntax_;
    SyntaxError::Place place_ = SyntaxError::Place::parameter;
    std::optional<SyntaxError> first_error_;
    std::optional<SyntaxError> omission_;
};

/// The words of an attribute's values.
Words words_of(const objects::Attribute& attribute);

}  // namespace quoin::admin::mqsc
