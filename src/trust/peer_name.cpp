#include "trust/peer_name.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/letters.hpp"
#include "base/trimming.hpp"

namespace quoin::trust {
namespace {

constexpr std::string_view serial_number = "SERIALNUMBER";
constexpr std::string_view separators = ",;";
/// A backslash before any other character stands for itself.
constexpr std::string_view escapable = R"(*,;"\+<>=# )";

/// From the one that says most about a certificate to the one that says least.
constexpr auto types = std::to_array<std::string_view>(
    {serial_number, "MAIL", "UID", "CN", "T", "OU", "DC", "O", "STREET", "L", "ST", "PC", "C",
     "UNSTRUCTUREDNAME", "UNSTRUCTUREDADDRESS", "DNQ"});

constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"E", "MAIL"}, {"EMAILADDRESS", "MAIL"}, {"USERID", "UID"}, {"S", "ST"}, {"SP", "ST"}});

bool is_among(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

bool may_repeat(std::string_view type) {
    return type == "OU" || type == "DC";
}

Result<std::string_view> take_type(std::string_view& rest) {
    const std::size_t end = rest.find_first_of("=,;");
    const std::string word = upper_case(trimmed(rest.substr(0, end)));
    if (end == std::string_view::npos || rest[end] != '=') {
        return fail("'" + word + "' is not of the form TYPE=value. A value with a comma or a " +
                    "semicolon in it needs double quotes");
    }
    rest = trimmed(rest.substr(end + 1));
    for (const auto& [synonym, type] : synonyms) {
        if (word == synonym) {
            return type;
        }
    }
    if (const auto* const type = std::ranges::find(types, word); type != types.end()) {
        return *type;
    }
    std::string known;
    for (const std::string_view type : types) {
        known.append(" ").append(type);
    }
    return fail("'" + word + "' is not one of the attribute types" + known);
}

struct Letter {
    char value;
    bool is_escaped;

    friend bool operator==(const Letter&, const Letter&) = default;
};

std::vector<Letter> take_until(std::string_view& rest, std::string_view ends) {
    std::vector<Letter> letters;
    while (!rest.empty() && !is_among(rest.front(), ends)) {
        const bool is_escaped = rest.size() > 1 && rest[0] == '\\' && is_among(rest[1], escapable);
        letters.push_back({rest[is_escaped ? 1 : 0], is_escaped});
        rest.remove_prefix(is_escaped ? 2 : 1);
    }
    return letters;
}

/// Leaves `rest` empty, or at a separator.
Result<std::vector<Letter>> take_value(std::string_view& rest) {
    if (!rest.starts_with('"')) {
        std::vector<Letter> letters = take_until(rest, separators);
        while (!letters.empty() && letters.back() == Letter{' ', false}) {
            letters.pop_back();
        }
        if (letters.empty()) {
            return fail("an attribute has no value");
        }
        return letters;
    }
    rest.remove_prefix(1);
    std::vector<Letter> letters = take_until(rest, "\"");
    if (rest.empty()) {
        return fail("a double quote is not closed");
    }
    rest = trimmed(rest.substr(1));
    if (!rest.empty() && !is_among(rest.front(), separators)) {
        return fail("a comma must follow a closing double quote");
    }
    return letters;
}

/// Tools print serial numbers with and without colons and leading zeros.
std::string bare_number(std::string number) {
    std::erase(number, ':');
    return number.erase(0, number.find_first_not_of('0'));
}

}  // namespace

Result<PeerName::Term> PeerName::take_term(std::string_view& rest) {
    const Result<std::string_view> type = take_type(rest);
    const auto value = type.and_then([&](std::string_view) { return take_value(rest); });
    if (!value) {
        return failure_of(value);
    }
    constexpr Letter wildcard{'*', false};
    Term term{.type = *type,
              .any_start = !value->empty() && value->front() == wildcard,
              .any_end = value->size() > 1 && value->back() == wildcard};
    const std::size_t end = value->size() - (term.any_end ? 1 : 0);
    for (std::size_t index = term.any_start ? 1 : 0; index < end; ++index) {
        term.text += (*value)[index].value;
    }
    term.text = upper_case(term.text);
    return term;
}

Result<PeerName> PeerName::parse(std::string_view text) {
    PeerName name;
    for (std::string_view rest = trimmed(text); !rest.empty();) {
        Result<Term> term = take_term(rest);
        if (!term) {
            return failure_of(term);
        }
        if (!may_repeat(term->type) &&
            std::ranges::count(name.terms_, term->type, &Term::type) > 0) {
            return fail(std::string{term->type} + " is given twice, and only OU and DC may be");
        }
        name.terms_.push_back(std::move(*term));
        rest = trimmed(rest.substr(rest.empty() ? 0 : 1));
    }
    return name;
}

bool PeerName::Term::matches(std::string_view value) const {
    const std::string upper = upper_case(value);
    if (any_start) {
        return any_end ? upper.find(text) != std::string::npos : upper.ends_with(text);
    }
    return any_end ? upper.starts_with(text) : upper == text;
}

bool PeerName::Term::matches_serial_number(std::string_view number) const {
    return any_start || any_end ? matches(number)
                                : bare_number(text) == bare_number(std::string{number});
}

bool PeerName::matches(const Certificate& certificate) const {
    return std::ranges::all_of(terms_, [&](const Term& term) {
        if (term.type == serial_number) {
            return term.matches_serial_number(certificate.serial_number);
        }
        DistinguishedName parts = certificate.subject;
        std::erase_if(parts, [&](const NamePart& part) { return part.type != term.type; });
        // The pattern's second OU is for the subject's second, and so on.
        const auto place = static_cast<std::size_t>(
            std::ranges::count(terms_.data(), &term, term.type, &Term::type));
        // A subject with two common names could otherwise pass for either.
        const bool is_ambiguous = parts.size() > 1 && !may_repeat(term.type);
        return place < parts.size() && !is_ambiguous && term.matches(parts[place].value);
    });
}

std::string PeerName::Term::rank() const {
    constexpr std::size_t longest = 99'999;  // Subtracting from it keeps the number of digits.
    const bool is_anything = any_start && text.empty();
    const int wildcards = is_anything ? 3 : (any_start ? 1 : 0) + (any_end ? 1 : 0);
    const std::string value = type == serial_number && wildcards == 0 ? bare_number(text) : text;
    return std::to_string(wildcards) + std::to_string(longest - value.size()) +
           (any_start ? '1' : '0') + value;
}

std::string PeerName::rank() const {
    std::string rank;
    for (const std::string_view type : types) {
        std::vector<Term> terms = terms_;
        std::erase_if(terms, [&](const Term& term) { return term.type != type; });
        if (type == "DC") {  // The widest domain is written last, and is compared first.
            std::ranges::reverse(terms);
        }
        // More terms of a type come before fewer.
        rank.append(terms.size(), '+').push_back('.');
        for (const Term& term : terms) {
            rank += term.rank();
        }
    }
    return rank;
}

std::optional<Certificate> PeerName::as_certificate() const {
    Certificate certificate;
    for (const Term& term : terms_) {
        if (term.any_start || term.any_end) {
            return std::nullopt;
        }
        if (term.type == serial_number) {
            certificate.serial_number = term.text;
        } else {
            certificate.subject.push_back({std::string{term.type}, term.text});
        }
    }
    return certificate;
}

std::string to_text(const DistinguishedName& name) {
    std::string text;
    for (const auto& [type, value] : name) {
        const bool is_plain = !value.empty() && trimmed(value) == value &&
                              value.find_first_of(separators) == std::string::npos;
        const std::string_view quote = is_plain ? "" : "\"";
        text.append(text.empty() ? "" : ",").append(type).append("=").append(quote);
        for (const char letter : value) {
            text.append(is_among(letter, R"(*"\)") ? "\\" : "").push_back(letter);
        }
        text += quote;
    }
    return text;
}

}  // namespace quoin::trust
