// This works on raw text, because it must also cover commands that do not parse.
#include <algorithm>

#include <absl/strings/ascii.h>

#include "admin/mqsc.hpp"
#include "admin/mqsc/tokens.hpp"
#include "admin/mqsc/vocabulary.hpp"

namespace quoin::admin {
namespace {

mqsc::Words secret_keywords() {
    mqsc::Words keywords;
    for (const objects::Kind kind : objects::all_kinds()) {
        for (const objects::Attribute& attribute : objects::attributes_of(kind)) {
            if (attribute.type == objects::Type::secret) {
                keywords.push_back(attribute.keyword);
            }
        }
    }
    return keywords;
}

/// Masks up to the closing parenthesis, or to the end if there is none. Returns where it stopped.
std::size_t mask_value(std::string& text, std::size_t offset) {
    // Double quotes are no part of MQSC, but people try them.
    for (char quote = 0; offset < text.size() && (quote != 0 || text[offset] != ')'); ++offset) {
        const char letter = text[offset];
        if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
            quote = quote == 0 ? letter : '\0';
        } else {
            text[offset] = '*';
        }
    }
    return offset;
}

/// The text in upper case, less its quoted values if it is clear where those are. Otherwise one
/// that held a secret's keyword would hide the rest of its command from the log.
std::string outside_quotes(std::string_view text) {
    std::string upper = absl::AsciiStrToUpper(std::string{text});
    for (const mqsc::Token& token : mqsc::tokenize(text).value_or(std::vector<mqsc::Token>{})) {
        for (const auto& [value, is_quoted, span] : token.items) {
            if (is_quoted) {
                upper.replace(span.begin, span.end - span.begin, span.end - span.begin, '?');
            }
        }
    }
    return upper;
}

}  // namespace

std::string without_secrets(std::string_view text) {
    std::string masked{text};
    const std::string upper = outside_quotes(text);
    for (const std::string_view keyword : secret_keywords()) {
        for (auto at = upper.find(keyword); at != std::string::npos; at = upper.find(keyword, at)) {
            at = upper.find_first_not_of(" \t", at + keyword.size());
            if (at != std::string::npos && upper[at] == '(') {
                at = mask_value(masked, at + 1);
            }
        }
    }
    return masked;
}

}  // namespace quoin::admin
