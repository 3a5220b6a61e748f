// The parser lists what it would have accepted when it meets a word that it does not know. So it is
// given one, and completion cannot disagree with it.
#include "admin/completion.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "admin/mqsc/parser.hpp"

namespace quoin::admin {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view word_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Takes the last word off the text.
std::string take_last_word(std::string& text) {
    const std::size_t start = text.find_last_not_of(word_letters) + 1;
    std::string word = text.substr(start);
    text.resize(start);
    return word;
}

/// The words in upper case of an entry such as `GET( ENABLED | DISABLED )`.
Texts words_in(const std::string& entry) {
    Texts words = absl::StrSplit(entry, absl::ByAnyChar("()|,. "), absl::SkipEmpty{});
    std::erase_if(words, [](const std::string& word) {
        return word.find_first_not_of(word_letters) != std::string::npos;
    });
    return words;
}

mqsc::SyntaxError fault_after(const std::string& text) {
    const auto parsed = mqsc::parse(text + " _");
    return parsed ? mqsc::SyntaxError{} : parsed.error();
}

Texts keywords_after(const std::string& text) {
    const mqsc::SyntaxError fault = fault_after(text);
    if (fault.place == mqsc::SyntaxError::Place::command_name) {
        return fault.choices;
    }
    Texts keywords;
    for (const std::string& entry : fault.choices) {
        if (const std::size_t opening = entry.find('('); opening != std::string::npos) {
            keywords.push_back(entry.substr(0, opening + 1));
        } else {
            std::ranges::copy(words_in(entry), std::back_inserter(keywords));
        }
    }
    return keywords;
}

/// `text` ends with the keyword.
Texts values_after(std::string text) {
    const std::string start = take_last_word(text) + '(';
    Texts values;
    for (const std::string& entry : fault_after(text).choices) {
        if (entry.starts_with(start)) {
            for (const std::string& word : words_in(entry.substr(start.size()))) {
                values.push_back(word + ')');
            }
        }
    }
    return values;
}

}  // namespace

Texts completions(std::string_view typed) {
    std::string text = absl::AsciiStrToUpper(std::string{typed});
    const std::string begun = take_last_word(text);
    Texts words =
        text.ends_with('(') ? values_after(text.substr(0, text.size() - 1)) : keywords_after(text);
    std::erase_if(words, [&](const std::string& word) { return !word.starts_with(begun); });
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
}

}  // namespace quoin::admin
